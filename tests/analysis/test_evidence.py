from crowdclean.analysis.evidence import SnapshotEvidence


def test_a_task_kind_can_set_answers_beside_what_was_shown_and_the_truth(example):
    evidence = SnapshotEvidence(example)
    submissions = evidence.list_submissions("crowd")
    shown = [sorted(evidence.read_content(submission).features) for submission in submissions]
    assert shown == [[answer.item for answer in submission.answers] for submission in submissions]
    assert len(set(map(tuple, shown))) == 2  # The two rounds showed different words.
    assert evidence.read_labels("ood") == example.labels["ood"]

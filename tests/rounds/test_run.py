import pytest

from crowdclean import load_study
from crowdclean.core.answers import Answer, Submission
from crowdclean.rounds.job import GoldJob, RoundJob
from crowdclean.rounds.run import run_job
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import SHORTCUTS, describe_study

ALL_SHORTCUTS = SHORTCUTS["astro"] + SHORTCUTS["sport"]


def prepare(arm=None, **sections):
    return PreparedStudy(load_study(describe_study(arm, **sections)))


def submit(**words_by_mark):
    answers = []
    for mark, words in words_by_mark.items():
        answers += [Answer("mark", word, mark) for word in words]
    return (Submission(1, "w0001", tuple(answers)),)


def test_a_model_prepares_content_for_each_child_and_the_last_round_for_none():
    prepared = prepare({"branches": [3, 2]})
    n_contents = [len(run_job(prepared, RoundJob("crowd", "", n)).contents) for n in range(3)]
    assert n_contents == [3, 2, 0]


def test_vetoing_the_shortcuts_fixes_documents_and_the_summary_shows_some():
    prepared = prepare()
    before = run_job(prepared, RoundJob("crowd"))
    job = RoundJob(
        "crowd",
        "1",
        1,
        submissions=submit(veto=ALL_SHORTCUTS),
        uncleaned_probabilities=before.probabilities["ood"],
    )
    after = run_job(prepared, job)
    assert (before.scores["ood"]["accuracy"], after.scores["ood"]["accuracy"]) == (0, 1)
    assert [example.fixed for example in after.summary.examples] == [True, True]
    for example in after.summary.examples:
        assert example.explanation.label == example.truth
    assert not set(ALL_SHORTCUTS) & set(after.summary.top_features)


def test_leaving_words_unmarked_changes_nothing_where_workers_can_endorse():
    prepared = prepare({"effect": "focus"})
    marks = {"veto": ["alpha"], "endorse": ["moon"]}
    terse = run_job(prepared, RoundJob("crowd", "1", 1, submissions=submit(**marks)))
    silent = submit(**marks, keep=["omega", "the", "monday"])
    cautious = run_job(prepared, RoundJob("crowd", "1", 1, submissions=silent))
    assert cautious.probabilities["ood"].tolist() == terse.probabilities["ood"].tolist()


@pytest.mark.parametrize("effect", ["focus", "remove"])
def test_an_added_word_that_the_model_lacks_does_no_harm(effect):
    prepared = prepare({"effect": effect, "marks": "both"})
    marks = submit(veto=["alpha"], endorse=["moon", "zeppelin"])
    result = run_job(prepared, RoundJob("crowd", "1", 1, submissions=marks))
    assert result.decisions.kept == ["moon", "zeppelin"]
    assert result.contents


def test_a_gold_standard_is_scored_and_has_no_children():
    prepared = prepare(gold=[{"name": "topic", "keep": "relevant.txt"}])
    result = run_job(prepared, GoldJob("topic"))
    assert (result.scores["ood"]["accuracy"], result.contents) == (1, ())

import pytest

from crowdclean import runner
from crowdclean.core.states import Outcome
from crowdclean.runner.eligibility import Candidate
from crowdclean.storage import PastTask, UnfinishedModel
from tests.support.scheduling import grow_all, start_untrained
from tests.support.studies import arrive, send, start, train_all

EXPERT = {"tasks": 9, "same_path": True}


def work_alone(study, train, vetoes=None):
    """Return the documents and words of each task that one person is shown, and their outcome."""
    shown = []
    assignment = arrive(study)
    while assignment.task or assignment.wait:
        if assignment.task:
            content = runner.read_content(study, assignment.task.model_id)
            shown.append({(one.document_id, *sorted(one.weights)) for one in content.explanations})
            send(study, assignment, vetoes)
        train()
        assignment = runner.assign_task(study, assignment.worker.id)
    assert assignment.worker.outcome is Outcome.DONE
    train()  # Earlier answers may have just completed the last model.
    return shown


def test_a_task_bars_its_worker_from_the_models_above_and_below_it_only(sqlite_store):
    study = start_untrained(sqlite_store)
    candidate = Candidate(study, None, None, [PastTask(1, True, 1, "crowd", "1.1")])
    allowed = []
    for path in ["1", "1.1", "1.1.2", "1.10", "1.2", "11", "11.1", "2.1.1"]:
        if candidate.can_work_below(UnfinishedModel(2, "crowd", path, 0, True, False, True)):
            allowed.append(path)
    assert allowed == ["1.10", "1.2", "11", "11.1", "2.1.1"]


def test_a_task_that_someone_has_done_goes_to_someone_else(store):
    def repeat_the_first(model, child):
        return str(child // 2)

    arm = {"branches": [3]}
    study = start_untrained(store, arm, crowd={"tasks": 3}, choose_document=repeat_the_first)
    first, second = work_alone(study, lambda: grow_all(study))
    assert first != second
    assert "the same task twice" in runner.measure_progress(study).holdup
    assert arrive(study).task


def test_an_experts_answers_stand_for_the_same_task_in_another_arm(store):
    def show_the_same(model, child):
        return str(model.round)

    arms = [{"name": name, "branches": [1, 1]} for name in "ab"]
    study = start_untrained(store, arms, crowd=EXPERT, choose_document=show_the_same)
    assert len(work_alone(study, lambda: grow_all(study, show_the_same))) == 2
    assert runner.measure_progress(study).is_finished
    with study.read() as transaction:
        submissions = transaction.tasks.read_submissions()
    assert [submission.answers for submission in submissions] == [submissions[0].answers] * 4


def test_an_expert_who_marks_nothing_finishes_without_seeing_a_task_twice(sqlite_store):
    arm = {"branches": [1, 1, 1], "explainer": "contributions"}
    study = start(sqlite_store, arm, crowd=EXPERT)
    shown = work_alone(study, lambda: train_all(study), vetoes=[])
    assert all(shown.count(task) == 1 for task in shown)
    assert runner.measure_progress(study).is_finished


@pytest.mark.parametrize(
    ("second_arm", "crowd", "n_arms"),
    [
        ({}, {}, 2),
        ({}, {"same_arm": True}, 1),
        ({"wording": {"send": "Go"}}, {}, 1),
        ({"aggregate": "dawid-skene", "effect": "focus", "marks": "veto"}, {}, 2),
        ({"effect": "focus"}, {}, 1),
        ({"explainer": "greedy"}, {}, 1),
        ({"words": 2}, {}, 1),
        ({"explainer": "none"}, {}, 1),
        ({"hide": ["strengths"]}, {}, 1),
        ({"wording": {"send": "Go"}}, {"same_arm": False}, 2),
    ],
)
def test_a_person_stays_in_one_arm_if_another_would_tell_them_too_much(
    sqlite_store, second_arm, crowd, n_arms
):
    arms = [{"name": "a", "branches": [2]}, {"name": "b", "branches": [2], **second_arm}]
    study = start_untrained(sqlite_store, arms, crowd={"tasks": 4, **crowd})
    assert len(work_alone(study, lambda: grow_all(study))) == 2 * n_arms
    with study.read() as transaction:
        assert len(transaction.slots.count_taken()) == n_arms

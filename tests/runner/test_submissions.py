from concurrent.futures import ThreadPoolExecutor

import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SubmissionError
from crowdclean.core.states import Outcome, TaskState
from crowdclean.recruitment.payments import list_debts
from crowdclean.report.results import Results
from tests.support.studies import arrive, send, start, train_all

ONE_SLOT = {"branches": [1]}


def results_of(study):
    return Results(Snapshot(study))


def test_sending_twice_stores_one_set_of_votes(store):
    study = start(store)
    assignment = arrive(study)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: send(study, assignment), range(4))) == {TaskState.ACCEPTED}
    votes = results_of(study).votes
    send(study, assignment, [])
    assert results_of(study).votes.equals(votes)
    assert list(votes["feature"]) == sorted(
        runner.read_content(study, assignment.task.model_id).features
    )


def test_a_vote_on_a_word_that_was_not_shown_is_refused(store):
    study = start(store)
    assignment = arrive(study)
    with pytest.raises(SubmissionError, match="'unshown' was not shown"):
        send(study, assignment, ["unshown"])
    assert results_of(study).votes.empty
    assert send(study, assignment) is TaskState.ACCEPTED


@pytest.mark.parametrize(
    ("slot_is_taken", "state"), [(False, TaskState.ACCEPTED), (True, TaskState.LATE)]
)
def test_late_work_is_kept_and_used_only_if_the_slot_is_free(store, clock, slot_is_taken, state):
    study = start(store, ONE_SLOT)
    slow = arrive(study)
    clock.pass_minutes(30)
    if slot_is_taken:
        arrive(study)
    else:
        runner.free_slot(study, slow.worker.name)
    assert send(study, slow) is state
    assert set(results_of(study).votes["used"]) == {not slot_is_taken}
    assert runner.assign_task(study, slow.worker.id).worker.outcome is Outcome.DONE


@pytest.mark.parametrize("crowd", [{"attention_checks": 2}, {"min_seconds": 30}])
def test_work_that_fails_a_check_is_stored_and_its_slot_reopens(store, crowd):
    study = start(store, ONE_SLOT, crowd=crowd)
    assert (
        send(study, arrive(study), checks=["wrong"] * crowd.get("attention_checks", 0))
        is TaskState.FAILED_CHECK
    )
    train_all(study)
    assert set(results_of(study).votes["used"]) == {False}
    assert results_of(study).curves["round"].max() == 0
    assert arrive(study).task is not None


def test_work_in_which_no_word_was_seen_is_paid_but_fills_no_slot(sqlite_store):
    study = start(sqlite_store, {"branches": [1]})
    skipping = arrive(study)
    assert runner.submit(study, skipping.worker.id, 1, {"seen": [""]}) is TaskState.FAILED_CHECK
    assert [debt.worker for debt in list_debts(study)] == [skipping.worker.name]

    reading = arrive(study)
    word = runner.read_content(study, reading.task.model_id).features[0]
    assert runner.submit(study, reading.worker.id, 1, {"seen": ["", word]}) is TaskState.ACCEPTED

import pandas as pd
import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import StudyError
from crowdclean.core.states import StudyState, TaskState
from crowdclean.report.results import Results
from tests.support.hand_built import OOD_LABELS, HandBuilt, build_example, list_rows
from tests.support.scheduling import start_untrained
from tests.support.simulations import simulate
from tests.support.studies import arrive, send, start, train_all


def results_of(study):
    return Results(Snapshot(study))


def assert_same(first, second, tables=("tasks", "models", "scores", "predictions", "workers")):
    for table in tables:
        pd.testing.assert_frame_equal(getattr(first, table), getattr(second, table))


def fill(study):
    """Finish the study, and return the number of people that this took."""
    n_people = 0
    while not runner.measure_progress(study).is_finished:
        send(study, arrive(study))
        train_all(study)
        n_people += 1
    return n_people


@pytest.fixture
def built(sqlite_store):
    """w0001 has the only slot of crowd/1, whose two children are trained too."""
    return build_example(sqlite_store)


@pytest.mark.parametrize(
    ("recruitment", "pay"), [({}, ""), ({"reward": 2}, ", and its workers are owed as before")]
)
def test_a_class_needs_nobody_again_and_hears_of_pay_only_if_it_gets_some(
    sqlite_store, recruitment, pay
):
    study = start_untrained(sqlite_store, crowd={"together": True}, recruitment=recruitment)
    send(study, arrive(study))
    assert runner.preview_exclusion(study, "w0001").describe() == [
        "Tasks in use: 1 before, 0 after.",
        f"All work that is sent stays stored{pay}.",
    ]


def test_the_preview_gives_the_cost_with_and_without_regrowing(built):
    assert runner.preview_exclusion(built.study, "w0001").describe() == [
        "Models taken out of the curves: 3. That is crowd/1, crowd/1.1 and crowd/1.2.",
        "Tasks in use: 7 before, 4 after.",
        "All work that is sent stays stored.",
        "People needed again: 3.",
    ]
    without = runner.preview_exclusion(built.study, "w0001", regrow=False)
    assert (without.n_tasks_after, without.n_tasks_needed) == (4, 0)
    assert not results_of(built.study).workers["exclusion"].notna().any()


def test_the_preview_tells_of_ended_leases_and_of_a_closed_study(built):
    runner.set_state(built.study, StudyState.CLOSED)
    sentences = runner.preview_exclusion(built.study, "w0002").describe()
    assert "Tasks under way that lose their slots: 1." in sentences
    assert "closed" in sentences[-1]


def test_as_many_people_are_needed_as_the_preview_says(sqlite_store):
    study = start(sqlite_store, {"branches": [2, 2], "workers": 2, "explainer": "contributions"})
    fill(study)
    cost = runner.exclude_worker(study, "w0001")
    assert cost.n_tasks_needed == fill(study) == 5


def test_a_cost_that_has_changed_since_it_was_shown_is_refused(built):
    cost = runner.preview_exclusion(built.study, "w0002")
    runner.submit(built.study, built.take_snapshot().tasks[-1].worker_id, 1, {})
    with pytest.raises(StudyError, match="no longer the one that you saw"):
        runner.exclude_worker(built.study, "w0002", agreed=cost.digest)
    assert not built.take_snapshot().events


def test_a_failed_check_and_lateness_are_not_erased(built, clock):
    clock.pass_minutes(11)
    late = built.take_snapshot().tasks[-1]
    send(built.study, arrive(built.study))
    assert runner.submit(built.study, late.worker_id, 1, {}) is TaskState.LATE
    for worker in ("w0008", "w0009"):
        runner.exclude_worker(built.study, worker, reason="careless")

    results = results_of(built.study)
    assert list_rows(results.tasks, "state", "remark")[7:9] == [
        ("failed check", "failed an attention check"),
        ("late", "its slot was gone"),
    ]
    assert list_rows(results.workers, "n_failed_checks", "exclusion")[7] == (1, "careless")


def test_a_check_that_is_failed_after_the_exclusion_is_recorded_too(built):
    runner.exclude_worker(built.study, "w0009")
    worker_id = built.take_snapshot().tasks[-1].worker_id
    assert runner.submit(built.study, worker_id, 1, {}, ["wrong"]) is TaskState.FAILED_CHECK


@pytest.mark.parametrize("regrow", [False, True])
def test_an_undo_brings_everything_back_without_a_trainer(built, regrow):
    before = results_of(built.study)
    runner.exclude_worker(built.study, "w0002", regrow=regrow)
    cost = runner.restore_worker(built.study, "w0002")
    assert cost.regained_models == ("crowd/2", "crowd/2.1")
    assert_same(results_of(built.study), before)


def test_later_work_gives_way_to_an_undo_and_returns_with_the_exclusion(built):
    before = results_of(built.study)
    runner.exclude_worker(built.study, "w0001")
    built.veto("crowd/1", ["moon"])  # w0010
    built.train("crowd/1", "ssssssssss")
    built.veto("crowd/1.1~1", ["the"])  # w0011
    replaced = results_of(built.study)

    cost = runner.restore_worker(built.study, "w0001")
    assert (cost.n_tasks_regained, cost.n_tasks_lost, cost.n_tasks_needed) == (3, 2, 0)
    restored = results_of(built.study)
    assert_same(restored, before, ["scores", "predictions", "curves", "words"])
    assert list_rows(restored.tasks, "state", "used", "remark")[-2:] == [
        ("displaced", False, "its slot went back to earlier work"),
        ("accepted", False, "its model was discarded"),
    ]
    runner.exclude_worker(built.study, "w0001")
    assert_same(results_of(built.study), replaced)


def test_undoing_one_of_two_exclusions_leaves_what_the_other_costs(built):
    runner.exclude_worker(built.study, "w0003", regrow=False)
    only_the_child = results_of(built.study)
    runner.restore_worker(built.study, "w0003")

    runner.exclude_worker(built.study, "w0001")
    runner.exclude_worker(built.study, "w0003", regrow=False)
    runner.restore_worker(built.study, "w0001")
    assert_same(results_of(built.study), only_the_child)


def test_a_model_that_never_had_all_its_workers_reopens_even_without_regrowing(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [1], "workers": 2})
    built.train("crowd/0", OOD_LABELS)
    built.veto("crowd/1", ["alpha"])
    assert runner.exclude_worker(built.study, "w0001", regrow=False).n_tasks_needed == 1


def test_models_with_nothing_to_ask_come_back_without_slots(sqlite_store):
    study = start(sqlite_store, {"branches": [1, 1, 1], "documents": 40, "words": 20})
    assignment = arrive(study)
    send(study, assignment, runner.read_content(study, assignment.task.model_id).features)
    train_all(study)
    assert runner.exclude_worker(study, "w0001", regrow=False).n_tasks_needed == 0
    assert len(runner.restore_worker(study, "w0001").regained_models) == 3
    assert runner.measure_progress(study).is_finished


def test_doing_either_twice_changes_nothing(built):
    assert runner.restore_worker(built.study, "w0001").is_repeat
    cost = runner.exclude_worker(built.study, "w0001", reason="first")
    again = runner.exclude_worker(built.study, "w0001", reason="second", agreed=cost.digest)
    assert again.is_repeat
    assert [event.details["reason"] for event in built.take_snapshot().events] == ["first"]


def test_an_exclusion_that_is_not_on_record_cannot_be_undone(built):
    with built.study.write() as transaction:
        transaction.workers.update(transaction.workers.get_named("w0008"), exclusion="a bot")
    with pytest.raises(StudyError, match=r"w0008 was excluded under crowdclean 0\.1"):
        runner.restore_worker(built.study, "w0008")


def test_in_a_simulation_nobody_is_owed_or_awaited():
    study = simulate({"branches": [1], "explainer": "contributions"}).snapshot.study
    assert runner.preview_exclusion(study, "w0001").describe()[-2:] == [
        "Tasks in use: 1 before, 0 after.",
        "All work that is sent stays stored.",
    ]

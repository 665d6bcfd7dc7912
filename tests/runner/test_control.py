import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import Outcome, Stage, StudyState, TaskState
from crowdclean.report.results import Results
from tests.support.studies import arrive, send, start, train_all


def results_of(study):
    return Results(Snapshot(study))


def test_pause_holds_arrivals_and_close_turns_them_away(store):
    study = start(store)
    under_way = arrive(study)
    runner.set_state(study, StudyState.PAUSED)
    waiter = arrive(study)
    assert (waiter.task, waiter.worker.stage) == (None, Stage.TASK)
    runner.set_state(study, StudyState.RUNNING)
    assert runner.assign_task(study, waiter.worker.id).task is not None
    runner.set_state(study, StudyState.CLOSED)
    assert runner.join(study).outcome is Outcome.FULL
    assert send(study, under_way) is TaskState.ACCEPTED


@pytest.mark.parametrize("regrow", [False, True])
def test_excluding_a_worker_takes_back_the_models_built_on_their_work(store, regrow):
    study = start(store)

    def fill():
        while (assignment := arrive(study)).task:
            send(study, assignment)
            train_all(study)

    fill()
    n_votes = len(results_of(study).votes)
    cost = runner.exclude_worker(study, "w0001", reason="a bot", regrow=regrow)
    assert cost.lost_models == ("crowd/1", "crowd/1.1")
    assert len(results_of(study).votes) == n_votes
    assert set(results_of(study).curves["n"]) == {1}
    fill()
    states = results_of(study).models.set_index("model")["state"].to_dict()
    assert states["crowd/1.1"] == "discarded"
    assert (states["crowd/1"], states.get("crowd/1.1~1")) == (
        ("grown", "grown") if regrow else ("discarded", None)
    )
    assert runner.measure_progress(study).is_finished

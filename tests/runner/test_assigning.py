from concurrent.futures import ThreadPoolExecutor

import pytest

from crowdclean import runner
from crowdclean.core.states import Outcome
from crowdclean.storage import Store
from tests.support.studies import arrive, send, start

ONE_SLOT = {"branches": [1]}


@pytest.mark.parametrize(("n_slots", "n_arrivals"), [(1, 2), (20, 40)])
def test_arrivals_at_once_never_outnumber_the_slots(store, clock, n_slots, n_arrivals):
    start(store, {"branches": [1], "workers": n_slots})
    with Store(store.url, clock=clock) as second, ThreadPoolExecutor(n_arrivals) as pool:
        assignments = list(
            pool.map(lambda n: arrive((store, second)[n % 2].get_study("tiny")), range(n_arrivals))
        )
    assert sum(assignment.task is not None for assignment in assignments) == n_slots


def test_the_next_worker_waits_for_an_abandoned_task(store, clock):
    study = start(store, ONE_SLOT)
    leaver, waiter = arrive(study), arrive(study)
    assert (waiter.task, waiter.wait.left_seconds) == (None, 12 * 60)
    clock.pass_minutes(10)
    assert runner.assign_task(study, waiter.worker.id).task.model_id == leaver.task.model_id


def test_activity_renews_a_lease_and_waiting_is_bounded(store, clock):
    study = start(store, ONE_SLOT)
    active, waiter = arrive(study), arrive(study)
    for _ in range(2):
        clock.pass_minutes(7)
        runner.save_draft(study, active.worker.id, 1, {})
        assignment = runner.assign_task(study, waiter.worker.id)
        assert assignment.task is None
    assert assignment.worker.outcome is Outcome.FULL


def test_a_late_arrival_at_a_full_study_leaves_at_once(store):
    study = start(store, ONE_SLOT)
    send(study, arrive(study))
    assert runner.join(study).outcome is Outcome.FULL

from crowdclean import runner
from crowdclean.core.states import TaskState
from tests.support.scheduling import start_untrained
from tests.support.studies import arrive, send

ONE_SLOT = {"branches": [1]}


def touch(study, assignment):
    """Reload the task, and return whether its worker holds the slot then."""
    return runner.assign_task(study, assignment.worker.id).task.state is TaskState.LEASED


def test_a_freed_lease_stays_free_until_the_worker_is_readmitted(store):
    study = start_untrained(store, ONE_SLOT)
    holder = arrive(study)
    runner.free_slot(study, "w0001")
    assert not touch(study, holder)
    runner.readmit_worker(study, "w0001")
    assert touch(study, holder)


def test_a_lease_that_had_run_out_can_be_freed_for_good(sqlite_store, clock):
    study = start_untrained(sqlite_store, ONE_SLOT | {"workers": 2})
    holder = arrive(study)
    clock.pass_minutes(11)
    arrive(study)
    runner.free_slot(study, "w0001")
    assert not touch(study, holder)


def test_a_lease_is_renewed_for_an_hour_and_later_work_is_still_used(sqlite_store, clock):
    study = start_untrained(sqlite_store, ONE_SLOT)
    holder = arrive(study)
    n_minutes = 0
    while touch(study, holder) and n_minutes < 100:
        clock.pass_minutes(5)
        n_minutes += 5
    assert n_minutes == 60
    assert send(study, holder) is TaskState.ACCEPTED


def test_someone_who_returns_next_day_holds_the_slot_once_more(sqlite_store, clock):
    study = start_untrained(sqlite_store, ONE_SLOT)
    holder = arrive(study)
    clock.pass_minutes(24 * 60)
    assert touch(study, holder)
    clock.pass_minutes(10)
    assert not touch(study, holder)

"""Waiting for a slot: the order, the reasons, coming back, and what the researcher is told."""

import random

import pytest
from sqlalchemy import event

from crowdclean import runner
from crowdclean.core.states import Outcome, Stage, StudyState, WaitReason
from crowdclean.recruitment.payments import list_debts
from crowdclean.runner import jobs
from tests.support.scheduling import grow_all, start_untrained
from tests.support.studies import arrive, send

ONE_SLOT = {"branches": [1]}
TWO_ROUNDS = {"branches": [1, 1]}


def ask(study, assignment):
    return runner.assign_task(study, assignment.worker.id)


def test_thirty_who_arrive_together_all_work_in_the_order_they_came(sqlite_store, clock):
    study = start_untrained(sqlite_store, {"branches": [10, 1, 1]})
    waiting = [arrive(study) for _ in range(30)]
    assert [person.wait.place for person in waiting[10:]] == list(range(1, 21))
    rng = random.Random(0)
    for first in (1, 11, 21):
        working = [person for person in waiting if person.task]
        waiting = [person for person in waiting if person.wait]
        assert sorted(person.worker.number for person in working) == [*range(first, first + 10)]
        for _ in range(37):  # Six minutes and ten seconds.
            clock.now += 10
            waiting = [ask(study, person) for person in waiting]
        for person in working:
            send(study, person)
        grow_all(study)
        rng.shuffle(waiting)
        waiting = [ask(study, person) for person in waiting]
    assert runner.measure_progress(study).is_finished


def test_a_newcomer_does_not_pass_those_who_wait_but_takes_a_slot_that_is_left_over(store):
    study = start_untrained(store, {"branches": [1, 2]})
    holder, waiter = arrive(study), arrive(study)
    send(study, holder)
    grow_all(study)
    assert arrive(study).task
    assert arrive(study).wait.place == 2
    assert ask(study, waiter).task


def test_a_closed_tab_holds_nobody_up_and_keeps_its_place(store, clock):
    study = start_untrained(store, {"branches": [1, 1, 1]})
    holder, absent, second, third = (arrive(study) for _ in range(4))
    send(study, holder)
    grow_all(study)
    assert ask(study, second).wait.place == 2
    clock.now += 31
    assert ask(study, second).task
    assert ask(study, third).wait.place == 1
    assert ask(study, absent).wait.place == 1
    assert ask(study, third).wait.place == 2


def test_someone_who_may_not_take_a_slot_does_not_keep_it_from_the_next(sqlite_store):
    study = start_untrained(sqlite_store, {"branches": [2, 1]}, crowd={"tasks": 2})
    first, second = arrive(study), arrive(study)
    send(study, first)
    assert ask(study, first).wait  # For the task below the second's.
    later = arrive(study)
    grow_all(study)
    assert ask(study, later).task
    assert second.task


def test_a_waiting_worker_is_told_the_true_reason(sqlite_store):
    study = start_untrained(sqlite_store, TWO_ROUNDS)
    holder, waiter = arrive(study), arrive(study)
    assert waiter.wait.reason is WaitReason.TAKEN
    send(study, holder)
    assert ask(study, waiter).wait.reason is WaitReason.TRAINING
    jobs.save_failure(study, jobs.claim_jobs(study, 1)[0], "It broke.")
    assert ask(study, waiter).wait.reason is WaitReason.FAILED
    assert "failed to train" in runner.measure_progress(study).holdup
    runner.set_state(study, StudyState.PAUSED)
    assert ask(study, waiter).wait.reason is WaitReason.PAUSED
    assert "It is paused" in runner.measure_progress(study).holdup


@pytest.mark.parametrize(
    ("n_workers", "reason"), [(1, WaitReason.TRAINING), (2, WaitReason.NEEDS_OTHERS)]
)
def test_an_expert_waits_for_the_computer_or_for_a_colleague(sqlite_store, n_workers, reason):
    crowd = {"tasks": 2, "same_path": True}
    study = start_untrained(sqlite_store, TWO_ROUNDS | {"workers": n_workers}, crowd=crowd)
    send(study, expert := arrive(study))
    assert ask(study, expert).wait.reason is reason


def test_whoever_was_turned_away_comes_back_where_they_were_and_stays_owed(store, clock):
    study = start_untrained(store, TWO_ROUNDS, crowd={"wait_minutes": 1})
    holder, waiter = arrive(study), arrive(study)
    clock.pass_minutes(2)
    assert ask(study, waiter).worker.outcome is Outcome.FULL
    assert ask(study, waiter).worker.outcome is Outcome.FULL
    runner.set_state(study, StudyState.CLOSED)
    latecomer = runner.join(study)
    runner.set_state(study, StudyState.RUNNING)
    send(study, holder)
    grow_all(study)

    clock.pass_minutes(24 * 60)
    assert "can open their link again: 2" in runner.measure_progress(study).holdup
    assert runner.assign_task(study, latecomer.id).worker.stage is Stage.CONSENT
    assert ask(study, waiter).task
    assert len(list_debts(study)) == 3


def test_an_expert_whose_wait_ran_out_can_ask_for_more(sqlite_store, clock):
    study = start_untrained(sqlite_store, TWO_ROUNDS, crowd={"tasks": 2, "same_path": True})
    send(study, expert := arrive(study))
    ask(study, expert)
    clock.pass_minutes(60)
    assert ask(study, expert).worker.outcome is Outcome.DONE
    grow_all(study)
    runner.come_back(study, expert.worker.id)
    assert ask(study, expert).task.number == 2


def test_a_study_that_has_used_up_its_people_says_so(sqlite_store):
    study = start_untrained(sqlite_store, {"branches": [1, 1, 1], "workers": 3}, crowd={"tasks": 3})
    for person in [arrive(study) for _ in range(3)]:
        assert runner.measure_progress(study).holdup is None
        send(study, person)
        ask(study, person)
    grow_all(study)
    assert runner.measure_progress(study).holdup == (
        "Nobody is at work. Free slots: 3. It needs new people. "
        "Nobody may do two tasks on one path, the same task twice, or more than 3 in all."
    )


def test_giving_out_a_task_takes_few_queries(sqlite_store):
    study = start_untrained(sqlite_store, {"branches": [3]})
    send(study, arrive(study))
    worker = runner.join(study)
    runner.answer_consent(study, worker.id, agreed=True)
    runner.read_instructions(study, worker.id)
    queries = []
    event.listen(sqlite_store.engine, "before_cursor_execute", lambda *call: queries.append(call))
    runner.assign_task(study, worker.id)
    assert len(queries) <= 9

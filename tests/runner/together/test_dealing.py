from collections import Counter

from crowdclean import runner
from crowdclean.core.states import Outcome, StudyState, TaskState, WaitReason
from crowdclean.rounds.job import JobResult
from crowdclean.runner import jobs
from crowdclean.tasks.clean.content import CleanContent
from tests.support.scheduling import grow, grow_all
from tests.support.studies import arrive, send
from tests.support.together import ask, finish_round, name_team, start_class


def test_everyone_gets_a_task_at_once_and_waits_for_the_round_to_end(sqlite_store, clock):
    study = start_class(sqlite_store)
    people = [arrive(study) for _ in range(12)]
    assert {send(study, person) for person in people} == {TaskState.ACCEPTED}

    clock.pass_minutes(600)
    assert {ask(study, person).wait.reason for person in people} == {WaitReason.SENT}
    assert arrive(study).task
    status = runner.describe_round(study)
    assert (status.number, status.is_open, status.n_present, status.n_sent) == (1, True, 13, 12)

    runner.move_on(study, 1)
    assert ask(study, people[0]).wait.reason is WaitReason.TRAINING
    assert runner.describe_round(study).is_training
    grow_all(study)
    assert all(ask(study, person).task.number == 2 for person in people)


def test_teams_are_even_over_arms_and_branches_and_keep_to_their_path(sqlite_store):
    arms = [{"name": "a", "branches": [1, 2]}, {"name": "b", "branches": [2, 1]}]
    study = start_class(sqlite_store, arms)
    people = [arrive(study) for _ in range(12)]
    first = [name_team(study, person) for person in people]
    assert Counter(first) == {"a/1": 4, "b/1": 4, "b/2": 4}

    finish_round(study)
    second = [name_team(study, ask(study, person)) for person in people]
    assert Counter(second) == {"a/1.1": 2, "a/1.2": 2, "b/1.1": 4, "b/2.1": 4}
    assert [name.partition(".")[0] for name in second] == first


def test_a_newcomer_joins_the_team_that_has_lost_people(sqlite_store, clock):
    study = start_class(sqlite_store, {"branches": [3, 1]})
    people = [arrive(study) for _ in range(6)]
    for person in people:
        send(study, person)
    clock.pass_minutes(2)
    for person in people:
        if name_team(study, person) != "crowd/2":
            ask(study, person)
    finish_round(study)
    assert [name_team(study, arrive(study)) for _ in range(2)] == ["crowd/2.1"] * 2


def test_the_last_round_ends_a_turn_and_later_arrivals_are_turned_away(sqlite_store):
    study = start_class(sqlite_store, {"branches": [1, 1]})
    early, idle = arrive(study), arrive(study)
    send(study, early)
    finish_round(study)
    late = arrive(study)
    send(study, late)
    assert ask(study, late).worker.outcome is Outcome.DONE

    finish_round(study)
    assert runner.describe_round(study).is_finished
    assert ask(study, early).worker.outcome is Outcome.DONE
    assert ask(study, idle).worker.outcome is Outcome.FULL
    assert runner.join(study).outcome is Outcome.FULL


def test_a_lease_that_ran_out_costs_nothing(sqlite_store, clock):
    study = start_class(sqlite_store)
    slow = arrive(study)
    clock.pass_minutes(500)
    arrive(study)
    assert runner.describe_round(study).n_present == 1
    assert send(study, slow) is TaskState.ACCEPTED


def test_a_failed_check_costs_only_that_round(sqlite_store):
    study = start_class(sqlite_store, attention_checks=1)
    person = arrive(study)
    assert send(study, person, checks=["wrong"]) is TaskState.FAILED_CHECK
    finish_round(study)
    assert send(study, ask(study, person)) is TaskState.ACCEPTED


def test_a_pause_or_a_failed_model_holds_everyone_until_it_is_over(sqlite_store):
    study = start_class(sqlite_store, {"branches": [2, 1]})
    runner.set_state(study, StudyState.PAUSED)
    person = arrive(study)
    assert person.wait.reason is WaitReason.PAUSED
    runner.set_state(study, StudyState.RUNNING)

    runner.move_on(study, 1)
    first, second = jobs.claim_jobs(study, 2)
    grow(study, first)
    jobs.save_failure(study, second, "Out of memory.")
    assert ask(study, person).wait.reason is WaitReason.FAILED
    assert runner.describe_round(study).has_failed
    runner.retry_failed(study)
    grow_all(study)
    assert ask(study, person).task


def test_a_round_with_nothing_to_ask_is_passed_over(sqlite_store):
    study = start_class(sqlite_store)
    runner.move_on(study, 1)
    (claim,) = jobs.claim_jobs(study, 1)
    jobs.save_result(study, claim, JobResult(contents=(CleanContent(()),)))
    grow_all(study)
    assert name_team(study, arrive(study)) == "crowd/1.1.1"

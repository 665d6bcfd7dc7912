"""Any order of what workers, trainers and the researcher do keeps the invariants."""

from collections import Counter
from contextlib import suppress
from itertools import permutations

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from crowdclean import runner
from crowdclean.core.errors import StudyError
from crowdclean.core.states import ModelState, Stage, StudyState, TaskState
from crowdclean.recruitment.payments import list_debts
from crowdclean.runner import jobs
from tests.support.scheduling import grow, start_untrained
from tests.support.studies import arrive, send

N_WORKERS = 2
ANY = st.integers(0, 50)


def show_arms_the_same_first_task(model, child):
    return str(model.id if model.round else 0)


def list_standing(transaction):
    """Return the models below the roots that have not been discarded."""
    models = transaction.models.find()
    return [model for model in models if model.round and model.state is not ModelState.DISCARDED]


class Machine(RuleBasedStateMachine):
    def __init__(self, study, clock):
        super().__init__()
        self.study, self.clock = study, clock
        self.assignments, self.acknowledged, self.claims = [], set(), []
        self.freed, self.owed = set(), set()

    def choose(self, number):
        return self.assignments[-1 - number % len(self.assignments)]

    @rule(and_submit=st.booleans())
    def join(self, and_submit):
        self.assignments.append(arrive(self.study))
        if and_submit:
            self.submit(0, attentive=True)

    @precondition(lambda self: self.assignments)
    @rule(number=ANY)
    def reload(self, number):
        self.assignments.append(runner.assign_task(self.study, self.choose(number).worker.id))

    @precondition(lambda self: self.assignments)
    @rule(
        number=ANY, act=st.sampled_from([runner.stop_working, runner.leave_queue, runner.come_back])
    )
    def leave_or_come_back(self, number, act):
        act(self.study, self.choose(number).worker.id)

    @precondition(lambda self: self.assignments)
    @rule(number=ANY)
    def free(self, number):
        worker = self.choose(number).worker
        with suppress(StudyError), self.study.read() as transaction:
            task = transaction.tasks.find_of_worker(worker.id)
            runner.free_slot(self.study, worker.name)
            self.freed.add((worker.id, task.id))

    @precondition(lambda self: self.assignments)
    @rule(number=ANY)
    def readmit(self, number):
        worker = runner.readmit_worker(self.study, self.choose(number).worker.name)
        self.freed = {pair for pair in self.freed if pair[0] != worker.id}

    @rule(state=st.sampled_from([StudyState.RUNNING, StudyState.RUNNING, StudyState.PAUSED]))
    def pause_or_resume(self, state):
        runner.set_state(self.study, state)

    @precondition(lambda self: self.assignments)
    @rule(number=ANY, attentive=st.booleans())
    def submit(self, number, attentive):
        if (assignment := self.choose(number)).task:
            send(self.study, assignment, checks=None if attentive else ["wrong"])
            self.acknowledged.add(assignment.task.id)

    @rule(minutes=st.sampled_from([1, 11]))
    def expire(self, minutes):
        self.clock.pass_minutes(minutes)

    @precondition(lambda self: self.acknowledged)
    @rule(number=ANY, regrow=st.booleans())
    def exclude(self, number, regrow):
        runner.exclude_worker(self.study, self.choose(number).worker.name, regrow=regrow)

    @precondition(lambda self: self.acknowledged)
    @rule(number=ANY)
    def restore(self, number):
        worker = self.choose(number).worker
        with suppress(StudyError):
            runner.restore_worker(self.study, worker.name)
            self.freed = {pair for pair in self.freed if pair[0] != worker.id}

    @rule()
    def claim(self):
        self.claims += jobs.claim_jobs(self.study, 10)

    @rule()
    def grow_everything(self):
        self.claim()
        for claim in self.claims:
            grow(self.study, claim, show_arms_the_same_first_task)
        self.claims.clear()

    @invariant()
    def acknowledged_work_is_stored_once(self):
        with self.study.read() as transaction:
            submissions = transaction.tasks.read_submissions()
        n_answers = {submission.task_id: len(submission.answers) for submission in submissions}
        assert n_answers == dict.fromkeys(self.acknowledged, 2)

    @invariant()
    def no_model_has_more_workers_than_slots(self):
        with self.study.read() as transaction:
            models = list_standing(transaction)
            tasks = transaction.tasks.find()
            n_free = transaction.slots.count_free()
        holding = (TaskState.LEASED, TaskState.ACCEPTED)
        n_held = Counter(task.model_id for task in tasks if task.state in holding)
        assert max(n_held.values(), default=0) <= N_WORKERS
        assert n_free == sum(N_WORKERS - n_held[model.id] for model in models)

    @invariant()
    def a_model_rests_on_exactly_its_accepted_work(self):
        with self.study.read() as transaction:
            for model in list_standing(transaction):
                used = []
                for task in transaction.tasks.find():
                    if task.model_id == model.id and task.state is TaskState.ACCEPTED:
                        used.append(transaction.workers.get(task.worker_id))
                assert (len(used) == N_WORKERS) == (model.state is not ModelState.COLLECTING)
                assert not any(worker.exclusion for worker in used)
                assert transaction.models.get(model.parent_id).state is ModelState.GROWN
                if model.state is ModelState.GROWN:
                    decisions = transaction.models.read_decisions([model.id])[model.id]
                    assert decisions.kept == sorted(worker.name for worker in used)

    @invariant()
    def nobody_works_twice_on_a_path(self):
        with self.study.read() as transaction:
            models = {model.id: model for model in transaction.models.find()}
            tasks = transaction.tasks.find()
        for first, second in permutations(tasks, 2):
            if first.worker_id == second.worker_id:
                assert not models[first.model_id].descends_from(models[second.model_id])

    @invariant()
    def nobody_has_the_same_task_twice_or_too_many(self):
        with self.study.read() as transaction:
            tasks = transaction.tasks.find()
        shown = set()
        for task in tasks:
            (explanation,) = runner.read_content(self.study, task.model_id).explanations
            shown.add((task.worker_id, explanation.document_id))
            assert task.number <= 2
        assert len(shown) == len(tasks)

    @invariant()
    def a_freed_lease_stays_free(self):
        with self.study.read() as transaction:
            for task in transaction.tasks.find():
                if (task.worker_id, task.id) in self.freed:
                    assert task.state is not TaskState.LEASED

    @invariant()
    def only_those_who_want_a_task_are_in_the_queue(self):
        with self.study.read() as transaction:
            for worker in transaction.workers.find():
                if worker.seen_waiting_at is not None:
                    task = transaction.tasks.find_of_worker(worker.id)
                    assert worker.stage is Stage.TASK
                    assert task is None or task.is_submitted

    @invariant()
    def whoever_was_owed_stays_owed(self):
        owed = {debt.worker for debt in list_debts(self.study)}
        assert self.owed <= owed
        self.owed = owed


def test_no_order_of_events_breaks_the_invariants(store, clock):
    arms = [{"name": name, "branches": [1, 1], "workers": N_WORKERS} for name in "ab"]
    crowd = {"tasks": 2, "attention_checks": 1}

    def begin():
        study = start_untrained(
            store, arms, crowd=crowd, choose_document=show_arms_the_same_first_task
        )
        return Machine(study, clock)

    options = settings(
        max_examples=20,
        stateful_step_count=50,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(begin, settings=options)

"""Any order of joining, submitting, expiring, excluding and growing keeps the invariants."""

from collections import Counter
from itertools import count, permutations

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from crowdclean import load_study, runner
from crowdclean.core.states import ModelState, TaskState
from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.rounds.job import JobResult
from crowdclean.runner import jobs
from crowdclean.runner.start import start_study
from crowdclean.tasks.clean.content import CleanContent
from tests.support.studies import arrive, describe_study, send

N_WORKERS = 2
ANY = st.integers(0, 50)
CONTENT = CleanContent((Explanation("astro", weights={"moon": 1, "alpha": 1}, document_id="1"),))


def list_standing(transaction):
    """Return the models below the roots that have not been discarded."""
    models = transaction.models.find()
    return [model for model in models if model.round and model.state is not ModelState.DISCARDED]


class Machine(RuleBasedStateMachine):
    def __init__(self, study, clock):
        super().__init__()
        self.study, self.clock = study, clock
        self.assignments, self.acknowledged, self.claims = [], set(), []
        self.grow_everything()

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

    @rule()
    def claim(self):
        self.claims += jobs.claim_jobs(self.study, 10)

    @rule()
    def grow_everything(self):
        self.claim()
        for claim in self.claims:
            probabilities = {"ood": np.full((1, 2), 0.5)}
            contents = (CONTENT,) * (claim.job.round < 2)
            # The decisions record whose votes went in.
            voters = Decisions({submission.worker: 1.0 for submission in claim.job.submissions})
            jobs.save_result(
                self.study, claim, JobResult(voters, {"ood": {}}, probabilities, contents=contents)
            )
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


def test_no_order_of_events_breaks_the_invariants(store, clock):
    arms = [{"name": name, "branches": [1, 1], "workers": N_WORKERS} for name in "ab"]
    given = describe_study(arms, crowd={"tasks": 2, "attention_checks": 1})
    numbers = count()

    def begin():
        return Machine(
            start_study(store, load_study(given | {"name": f"run{next(numbers)}"})), clock
        )

    options = settings(
        max_examples=30,
        stateful_step_count=50,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(begin, settings=options)

"""Excluding and undoing in any order, with work in between, keeps every promise."""

import random
from collections import Counter

import numpy as np
import pytest

from crowdclean import load_study, runner
from crowdclean.core.states import ModelState, TaskState
from crowdclean.explainers.explanation import Explanation
from crowdclean.rounds.job import JobResult
from crowdclean.runner import jobs
from crowdclean.runner.ledger import read_ledger
from crowdclean.runner.start import start_study
from crowdclean.tasks.clean.content import CleanContent
from tests.support.studies import arrive, describe_study, send

ARMS = [
    {"name": "pairs", "branches": [2, 1], "workers": 2, "aggregate": "dawid-skene"},
    {"name": "alone", "branches": [1, 1, 1]},
]
CONTENT = CleanContent((Explanation("astro", weights={"moon": 1, "alpha": 1}, document_id="1"),))


class Run:
    """A study whose models' decisions are the ids of all tasks that had a part in them."""

    def __init__(self, store, seed):
        given = describe_study(ARMS, crowd={"tasks": 2, "attention_checks": 1})
        self.study = start_study(store, load_study(given))
        self.rng = random.Random(seed)
        self.open = []
        self.claims = []
        self.final_states = {}
        self.train()

    def read(self):
        with self.study.read() as transaction:
            return read_ledger(self.study, transaction)

    def view(self):
        """Return all that an undo must bring back."""
        ledger = self.read()
        models = {}
        for model in ledger.models.values():
            is_grown = model.state is ModelState.GROWN
            models[model.name] = (model.state, model.training_id if is_grown else None)
        return models, ledger.tasks, ledger.workers

    def work(self):
        self.open.append(arrive(self.study))
        self.rng.shuffle(self.open)
        while len(self.open) > self.rng.choice([0, 0, 1]):
            assignment = self.open.pop()
            while assignment.task:
                checks = ["wrong"] if self.rng.random() < 0.1 else None
                state = send(self.study, assignment, checks=checks)
                if state is not TaskState.ACCEPTED:
                    self.final_states[assignment.task.id] = state
                assignment = runner.assign_task(self.study, assignment.worker.id)
            runner.stop_working(self.study, assignment.worker.id)

    def wait(self):
        self.study.store.clock.pass_minutes(self.rng.choice([1, 11]))

    def claim(self):
        self.claims += jobs.claim_jobs(self.study, 100)

    def train(self):
        self.claim()
        while self.claims:
            claim = self.claims.pop()
            jobs.save_result(self.study, claim, self._trace(claim.job))
            if not self.claims:
                self.claim()

    def _trace(self, job):
        tasks = [*job.submissions, *job.arm_submissions]
        decisions = job.inherited.extend({str(work.task_id): 1.0 for work in tasks})
        branches = (*self.study.settings.get_arm(job.arm).branches, 0)
        contents = (CONTENT,) * branches[job.round] * job.prepare_tasks
        basis = tuple(work.task_id for work in job.arm_submissions)
        probabilities = {"ood": np.full((1, 2), 0.5)}
        return JobResult(decisions, {"ood": {}}, probabilities, contents=contents, basis=basis)

    def choose(self, *, excluded):
        ledger = self.read()
        workers = [ledger.workers[task.worker_id] for task in ledger.tasks]
        names = [worker.name for worker in workers if bool(worker.exclusion) == excluded]
        return self.rng.choice(names) if names else None

    def exclude(self):
        if name := self.choose(excluded=False):
            regrow = self.rng.random() < 0.75
            self.act(runner.preview_exclusion, runner.exclude_worker, name, regrow=regrow)
        return name

    def restore(self):
        if name := self.choose(excluded=True):
            self.act(runner.preview_restoration, runner.restore_worker, name)

    def exclude_and_undo(self):
        """Two exclusions overlap, and the first is the first to be undone."""
        self.train()
        before = self.view()
        names = [self.exclude(), self.exclude()]
        for name in filter(None, names):
            if self.rng.random() < 0.5:
                self.train()
            self.act(runner.preview_restoration, runner.restore_worker, name)
        assert self.view() == before

    def act(self, preview, act, name, **options):
        before, view = self.read(), self.view()
        cost = preview(self.study, name, **options)
        assert self.view() == view
        assert act(self.study, name, agreed=cost.digest, **options) == cost
        assert cost.n_tasks_after == runner.measure_progress(self.study).n_accepted
        out = (ModelState.COLLECTING, ModelState.DISCARDED)
        gone = {model.name for model in self.read().models.values() if model.state in out}
        grown = {model.name for model in before.models.values() if model.state is ModelState.GROWN}
        assert set(cost.lost_models) == gone & grown

    def check(self):
        ledger = self.read()
        states = {task.id: task.state for task in ledger.tasks}
        assert self.final_states.items() <= states.items()
        holding = [task for task in ledger.tasks if task.state in ("accepted", "leased")]
        assert not any(ledger.workers[task.worker_id].exclusion for task in holding)

        standing = [model for model in ledger.list_standing() if model.round]
        assert max(Counter((model.arm, model.path) for model in standing).values(), default=1) == 1
        n_free = 0
        for model in standing:
            n_free += self._check_model(ledger, model)
        with self.study.read() as transaction:
            assert transaction.slots.count_free() == n_free

    def _check_model(self, ledger, model):
        """Return the number of its slots that must be free."""
        n_slots = self.study.settings.get_arm(model.arm).workers
        own = ledger.list_task_ids(model, TaskState.ACCEPTED)
        assert (len(own) == n_slots) == (model.state is not ModelState.COLLECTING)
        if model.state is ModelState.GROWN:
            with self.study.read() as transaction:
                decisions = transaction.models.read_decisions([model.id, model.parent_id])
            had_a_part = set(map(int, decisions[model.id].evidence))
            assert {*own, *map(int, decisions[model.parent_id].evidence)} <= had_a_part
            assert had_a_part <= ledger.used_ids
        n_free = n_slots - len(own) - len(ledger.list_task_ids(model, TaskState.LEASED))
        assert n_free >= 0
        return n_free


@pytest.mark.parametrize("seed", range(2))
def test_no_order_of_excluding_undoing_and_working_breaks_a_promise(store, seed):
    run = Run(store, seed)
    steps = [run.work, run.train, run.claim, run.wait, run.exclude, run.restore]
    steps.append(run.exclude_and_undo)
    for step in run.rng.choices(steps, weights=[10, 5, 1, 1, 3, 3, 1], k=70):
        step()
        run.check()

    while run.choose(excluded=True):
        run.restore()
    run.study.store.clock.pass_minutes(60)
    run.open.clear()
    for _ in range(40):
        run.train()
        if runner.measure_progress(run.study).is_finished:
            break
        run.work()
    run.check()
    assert runner.measure_progress(run.study).n_accepted == run.study.settings.n_slots

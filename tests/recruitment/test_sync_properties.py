"""What holds for recruiting whatever participants, the researcher and the network do."""

import random

import pytest

from crowdclean import runner
from crowdclean.recruitment import payments
from tests.support.recruiting import enter, launch, sync_and_read_notice
from tests.support.studies import send, train_all

FAULTS = [None] * 17 + [("before", 429), ("before", 500), ("after", 504)]


class Run:
    """A study of nine slots on Prolific, and the things that can happen to it."""

    def __init__(self, store, platform, seed):
        self.rng = random.Random(seed)
        self.platform = platform
        self.budget = (100, 100, 13)[seed % 3]
        arm = {"branches": [3, 1, 1], "documents": 1, "words": 2, "pool": 5}
        self.study = launch(store, arm, self.budget)
        self.under_way = {}
        self.halt = None
        self.notice = ""

    def arrive(self):
        while self.platform.n_open > 0 and self.rng.random() < 0.8:
            key, assignment = enter(self.study, self.platform)
            self.under_way[key] = assignment.worker

    def leave(self):
        if not self.under_way:
            return
        key = self.rng.choice(list(self.under_way))
        assignment = runner.assign_task(self.study, self.under_way.pop(key).id)
        if assignment.task and self.rng.random() < 0.75:
            send(self.study, assignment)
            self.platform.end_submission(key)
        elif self.rng.random() < 0.5:
            self.platform.end_submission(key, self.rng.choice(["RETURNED", "TIMED-OUT"]))
        else:  # They hand in a code that asks them to return the submission, and they do.
            self.platform.end_submission(key)
            self.platform.end_submission(key, "RETURNED")

    def approve(self):
        payments.approve(self.study)
        self.platform.settle()

    def train(self):
        train_all(self.study)

    def sync(self, faults=FAULTS):
        fault_rng = random.Random(self.rng.random())
        self.platform.fault = lambda request: fault_rng.choice(faults)
        self.study.store.clock.pass_minutes(0.25)
        self.notice = sync_and_read_notice(self.study)
        self.platform.fault = lambda request: None
        assert self.platform.committed_cents <= 100 * self.budget
        if self.halt:
            assert self.platform.study["status"] != "ACTIVE"
        elif "held up" not in self.notice:
            assert "may be yours" not in self.notice

    def halt_or_go_on(self):
        """The researcher acts between two passes that get through."""
        self.sync([None])
        if self.halt == "PAUSE" and self.platform.study["status"] == "PAUSED":
            self.platform.move("START")
            self.halt = None
        elif self.platform.study["status"] == "ACTIVE":
            self.halt = self.rng.choice(["PAUSE", "PAUSE", "STOP"])
            self.platform.move(self.halt)
        self.sync([None])

    @property
    def has_reason_to_rest(self):
        if self.halt == "STOP" or runner.measure_progress(self.study).is_finished:
            return True
        return self.budget < 100 and "budget is used up" in self.notice


@pytest.mark.parametrize("seed", range(3))
def test_recruiting_keeps_to_the_budget_and_to_halts_and_never_stalls(
    sqlite_store, any_platform, seed
):
    run = Run(sqlite_store, any_platform, seed)
    steps = [run.arrive, run.leave, run.train, run.sync, run.approve, run.halt_or_go_on]
    for step in run.rng.choices(steps, weights=[6, 8, 3, 6, 1, 1], k=50):
        step()

    if run.halt == "PAUSE":
        run.halt_or_go_on()
    for _ in range(100):
        for step in (run.arrive, run.leave, run.train, run.sync):
            step()
        if run.has_reason_to_rest:
            break
    assert run.has_reason_to_rest
    run.approve()
    assert len(any_platform.paid) == len(set(any_platform.paid))

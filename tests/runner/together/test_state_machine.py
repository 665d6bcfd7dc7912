"""Seeded runs of everything that can happen in a room, against a record that the test keeps."""

import random

import pytest

from crowdclean import runner
from crowdclean.core.states import ModelState, Stage, StudyState, TaskState
from crowdclean.runner import jobs
from crowdclean.storage import EventKind, Store
from tests.support.scheduling import grow, grow_all
from tests.support.studies import arrive, send
from tests.support.together import ask, finish_round, save, start_class

ARMS = [{"name": "a", "branches": [1, 2, 1, 1]}, {"name": "b", "branches": [1, 1, 1, 1]}]
N_ROUNDS = 4
ACTS = {
    "join": 3,
    "reload": 8,
    "save": 5,
    "submit": 5,
    "leave": 1,
    "move_on": 3,
    "wait": 3,
    "pause": 1,
    "exclude": 2,
    "restore": 2,
    "train": 5,
    "restart": 1,
}


class Room:
    """`counted` holds the tasks whose work must be in use unless their worker is excluded."""

    def __init__(self, study, clock, rng):
        self.study, self.clock, self.rng = study, clock, rng
        self.people, self.held, self.claims = [], [], []
        self.counted, self.sent, self.saved, self.excluded = {}, set(), {}, set()
        self.n_ended = 0

    def take(self, assignment):
        self.people.append(assignment)
        if assignment.task:
            self.held.append(assignment)
        status = runner.describe_round(self.study)
        if assignment.wait and status.is_open and status.state is StudyState.RUNNING:
            with self.study.read() as transaction:
                latest = transaction.slots.list_seats(assignment.worker.id)[-1]
            assert (latest.round, bool(latest.submitted_at)) == (status.number, True)

    def join(self):
        self.take(arrive(self.study))

    def reload(self):
        self.take(ask(self.study, self.rng.choice(self.people)))

    def save(self):
        page = self.rng.choice(self.held[-4:])
        if save(self.study, page, veto=["alpha"]):
            self.saved[page.task.id] = page.worker

    def submit(self):
        page = self.rng.choice(self.held[-4:])
        with self.study.read() as transaction:
            if transaction.models.get(page.task.model_id).round > self.n_ended:
                self.counted[page.task.id] = page.worker
        send(self.study, page)
        self.sent.add(page.task.id)

    def leave(self):
        act = self.rng.choice([runner.stop_working, runner.leave_queue, runner.come_back])
        act(self.study, self.rng.choice(self.people).worker.id)

    def move_on(self):
        number = self.n_ended + self.rng.choice([0, 1, 2])
        is_open = runner.describe_round(self.study).is_open
        has_ended = runner.move_on(self.study, number)
        assert has_ended == (is_open and number == self.n_ended + 1)
        if has_ended:
            self.note_end()

    def wait(self):
        self.clock.pass_minutes(self.rng.choice([1, 3, 30]))
        status = runner.describe_round(self.study)
        is_due = status.deadline is not None and status.deadline <= self.clock.now
        runner.watch_timer(self.study)
        if runner.describe_round(self.study).n_ended > self.n_ended:
            self.note_end()
            with self.study.read() as transaction:
                models = {model.id: model for model in transaction.models.find()}
                tasks = transaction.tasks.find()
            used = [task for task in tasks if task.state is TaskState.ACCEPTED]
            assert is_due
            assert any(models[task.model_id].round == self.n_ended for task in used)

    def note_end(self):
        self.n_ended += 1
        with self.study.read() as transaction:
            for task_id, worker in self.saved.items():
                if transaction.workers.get(worker.id).stage is Stage.TASK:
                    self.counted[task_id] = worker
        self.saved = {}

    def pause(self):
        states = [StudyState.PAUSED, StudyState.RUNNING, StudyState.RUNNING]
        runner.set_state(self.study, self.rng.choice(states))

    def exclude(self):
        name = self.rng.choice(self.people).worker.name
        cost = runner.exclude_worker(self.study, name, regrow=self.rng.random() < 0.5)
        assert (cost.lost_models, cost.n_tasks_needed) == ((), 0)
        self.excluded.add(name)

    def restore(self):
        if self.excluded:
            name = self.rng.choice(sorted(self.excluded))
            runner.restore_worker(self.study, name)
            self.excluded.remove(name)

    def train(self):
        """Results come back a step late, so that an exclusion can overtake them."""
        for claim in self.claims:
            grow(self.study, claim)
        self.claims = jobs.claim_jobs(self.study, 10)

    def restart(self):
        self.study.store.engine.dispose()
        self.study = Store(self.study.store.url, clock=self.clock).get_study(self.study.name)
        self.claims = []

    def check(self):
        with self.study.read() as transaction:
            models = {model.id: model for model in transaction.models.find()}
            tasks = transaction.tasks.find()
            n_taken = sum(transaction.slots.count_taken().values())
            stored = {work.task_id for work in transaction.tasks.read_submissions()}
        assert runner.describe_round(self.study).n_ended == self.n_ended
        assert stored == self.sent | self.counted.keys()

        accepted = {task.id for task in tasks if task.state is TaskState.ACCEPTED}
        leased = [task for task in tasks if task.state is TaskState.LEASED]
        wanted = {id for id, worker in self.counted.items() if worker.name not in self.excluded}
        assert accepted == wanted
        assert n_taken == len(accepted) + len(leased)
        assert all(models[task.model_id].round == self.n_ended + 1 for task in leased)
        for model in models.values():
            assert (model.state is ModelState.COLLECTING) == (model.round > self.n_ended)
            assert model.edition == 0

        latest = {}
        for task in tasks:
            model = models[task.model_id]
            if earlier := latest.get(task.worker_id):
                assert model.round > earlier.round
                assert model.descends_from(earlier)
            latest[task.worker_id] = model

    def finish(self):
        """The study can always be brought to its end, each model trained on the work in use."""
        self.clock.pass_minutes(1)
        grow_all(self.study)
        while self.n_ended < N_ROUNDS:
            finish_round(self.study)
            self.note_end()
        self.check()
        assert runner.describe_round(self.study).is_finished
        with self.study.read() as transaction:
            models = {model.id: model for model in transaction.models.find()}
            trainings = transaction.models.trainings.find(models)
            accepted = [task for task in transaction.tasks.find() if task.state == "accepted"]
            events = transaction.events.find()
        for model in filter(lambda model: model.round, models.values()):
            (training,) = [one for one in trainings[model.id] if one.id == model.training_id]
            assert training.task_ids == [task.id for task in accepted if task.model_id == model.id]
            assert training.parent_id == models[model.parent_id].training_id
        ended = [event for event in events if event.kind is EventKind.ENDED_ROUND]
        assert [event.details["round"] for event in ended] == [1, 2, 3, 4]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_no_work_is_lost_and_no_round_is_skipped_in_any_order(store, clock, seed):
    rng = random.Random(f"{seed} {store.engine.name}")
    room = Room(start_class(store, ARMS, round_minutes=5), clock, rng)
    room.join()
    for act in rng.choices(list(ACTS), list(ACTS.values()), k=100):
        getattr(room, act)()
        room.check()
    room.finish()
    room.study.store.engine.dispose()

"""Slots: a model has one for each worker that it needs, so it can never get too many."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, or_, select

from crowdclean.core.states import UNFINISHED, ModelState, TaskState
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import models, slots, tasks

_IS_FREE = slots.c.task_id.is_(None)
_OF_MODEL = slots.c.model_id == bindparam("model")
_OF_STUDY = models.c.study_id == STUDY

_FIRST_FREE = select(slots.c.number).where(_OF_MODEL, _IS_FREE).limit(1)
_TAKE = slots.update().where(
    _OF_MODEL, slots.c.number == _FIRST_FREE.correlate(None).scalar_subquery()
)
_RELEASE = slots.update().where(slots.c.task_id == bindparam("task")).values(task_id=None)
_COUNT_FREE = (
    select(slots.c.model_id, func.count())
    .join_from(slots, models)
    .where(_OF_STUDY, _IS_FREE)
    .group_by(slots.c.model_id)
)
_COUNT_TAKEN = (
    select(models.c.arm, func.count())
    .join_from(slots, models)
    .where(_OF_STUDY, ~_IS_FREE)
    .group_by(models.c.arm)
)
_FIRST_LEASED = (
    select(tasks.c.id)
    .where(tasks.c.study_id == STUDY, tasks.c.state == TaskState.LEASED)
    .where(tasks.c.model_id == bindparam("model"))
    .limit(1)
)
_HAS_FREE_SLOT = exists().where(slots.c.model_id == models.c.id, _IS_FREE)
_MODELS_IN_ARMS = (
    select(
        models.c.id,
        models.c.arm,
        models.c.path,
        models.c.round,
        models.c.state == ModelState.COLLECTING,
        models.c.state == ModelState.READY,
        _HAS_FREE_SLOT,
    )
    .where(_OF_STUDY, models.c.arm.is_not(None))
    .order_by(models.c.round, func.length(models.c.path), models.c.path, models.c.arm)
)
_UNFINISHED = _MODELS_IN_ARMS.where(or_(*[models.c.state == state for state in UNFINISHED]))
_OPEN_TO_WORKER = _MODELS_IN_ARMS.where(
    models.c.state == ModelState.COLLECTING,
    ~exists().where(tasks.c.worker_id == bindparam("worker"), tasks.c.model_id == models.c.id),
    _HAS_FREE_SLOT,
)
_PAST = (
    select(
        tasks.c.worker_id,
        tasks.c.id,
        tasks.c.state == TaskState.ACCEPTED,
        tasks.c.model_id,
        models.c.arm,
        models.c.path,
    )
    .join_from(tasks, models)
    .where(tasks.c.worker_id.in_(bindparam("workers", expanding=True)))
    .order_by(tasks.c.id)
)
_SEATS = (
    select(
        tasks.c.worker_id,
        tasks.c.model_id,
        models.c.arm,
        models.c.path,
        models.c.round,
        tasks.c.state,
        tasks.c.expires_at,
        tasks.c.submitted_at,
    )
    .join_from(tasks, models)
    .where(tasks.c.study_id == STUDY)
    .order_by(tasks.c.id)
)
_SEATS_OF_WORKER = _SEATS.where(tasks.c.worker_id == bindparam("worker"))
_COUNT_OF_MODEL = select(func.count()).where(_OF_MODEL)
_COUNT_MODELS = select(models.c.round, func.count()).where(_OF_STUDY).group_by(models.c.round)


class UnfinishedModel(NamedTuple):
    """As much of an arm's model as giving out tasks needs.

    Attributes:
        id: The model's id.
        arm: The name of its arm.
        path: Its position in the arm's tree.
        round: Its round.
        is_collecting: Whether it still waits for workers' answers.
        is_ready: Whether it has them all, and waits to be trained. If neither, it has failed.
        has_free_slot: Whether a new worker could start on it now.
    """

    id: int
    arm: str
    path: str
    round: int
    is_collecting: bool
    is_ready: bool
    has_free_slot: bool


class PastTask(NamedTuple):
    """As much of a task that a worker has had as giving them the next one needs.

    Attributes:
        id: The task's id.
        is_accepted: Whether its work is in use.
        model_id: The id of its model.
        arm: The name of the model's arm.
        path: The model's position in the arm's tree.
    """

    id: int
    is_accepted: bool
    model_id: int
    arm: str
    path: str


class Seat(NamedTuple):
    """As much of a task as counting and dealing the people of a round needs.

    Attributes:
        worker_id: The worker who has it.
        model_id: The id of its model.
        arm: The name of the model's arm.
        path: The model's position in the arm's tree.
        round: The model's round.
        state: The value of the task's state.
        expires_at: When its lease ends, in seconds.
        submitted_at: When it was sent, if it was.
    """

    worker_id: int
    model_id: int
    arm: str
    path: str
    round: int
    state: str
    expires_at: float
    submitted_at: float | None


class Slots(Queries):
    """Queries about which task holds which slot."""

    def add(self, model_id: int, n_slots: int) -> None:
        """Give a model this many free slots."""
        rows = [{"model_id": model_id, "number": number} for number in range(n_slots)]
        self.connection.execute(slots.insert(), rows)

    def add_another(self, model_id: int) -> None:
        """Give a model one more free slot."""
        number = self.run(_COUNT_OF_MODEL, model=model_id).scalar_one()
        self.connection.execute(slots.insert(), {"model_id": model_id, "number": number})

    def remove(self, model_id: int) -> None:
        """Take all of a model's slots away, free or not."""
        self.connection.execute(slots.delete().where(slots.c.model_id == model_id))

    def take(self, model_id: int, task_id: int) -> bool:
        """Give the task one of the model's slots, and return whether one was free."""
        return self.connection.execute(_TAKE, {"model": model_id, "task_id": task_id}).rowcount > 0

    def release(self, task_id: int) -> None:
        """Free the task's slot, if it holds one."""
        self.connection.execute(_RELEASE, {"task": task_id})

    def list_unfinished(self) -> list[UnfinishedModel]:
        """Return the arms' models that still need workers or training, earliest round first."""
        return list(map(UnfinishedModel._make, self.run(_UNFINISHED).all()))

    @contextmanager
    def stream_open(self, worker_id: int) -> Iterator[Iterator[UnfinishedModel]]:
        """Give the unfinished models that have a free slot and that the worker has not had.

        They come in the order of `list_unfinished`. Each is read only when it is asked for, because
        the first usually suits.
        """
        with self.run(_OPEN_TO_WORKER, worker=worker_id) as rows:
            yield map(UnfinishedModel._make, rows)

    def count_free(self) -> int:
        """Return the number of free slots in the whole study."""
        return sum(self.count_free_by_model().values())

    def count_free_by_model(self) -> dict[int, int]:
        """Return the number of free slots of each model that has any, by its id."""
        return {row[0]: row[1] for row in self.run(_COUNT_FREE)}

    def list_past_tasks(self, worker_ids: Collection[int]) -> dict[int, list[PastTask]]:
        """Return the tasks that each of these workers has had, oldest first, by worker id."""
        past: dict[int, list[PastTask]] = {worker_id: [] for worker_id in worker_ids}
        for worker_id, *values in self.run(_PAST, workers=list(worker_ids)).all():
            past[worker_id].append(PastTask._make(values))
        return past

    def list_seats(self, worker_id: int | None = None) -> list[Seat]:
        """Return one worker's tasks or, without a worker, everybody's. The oldest come first."""
        statement = _SEATS if worker_id is None else _SEATS_OF_WORKER
        return list(map(Seat._make, self.run(statement, worker=worker_id).all()))

    def count_models_by_round(self) -> dict[int, int]:
        """Return the number of models that have been made for each round."""
        return {row[0]: row[1] for row in self.run(_COUNT_MODELS)}

    def count_taken(self) -> dict[str, int]:
        """Return, for each arm, the number of slots with accepted work or a lease."""
        return {row[0]: row[1] for row in self.run(_COUNT_TAKEN)}

    def is_complete(self, model_id: int) -> bool:
        """Return whether each of the model's slots holds accepted work."""
        if self.run(_FIRST_FREE, model=model_id).first():
            return False
        return self.run(_FIRST_LEASED, model=model_id).first() is None

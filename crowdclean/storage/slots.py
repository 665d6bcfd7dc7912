"""The places that a model has for workers."""

from typing import NamedTuple

from sqlalchemy import bindparam, exists, func, or_, select

from crowdclean.core.states import UNFINISHED, ModelState, TaskState
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import models, slots, tasks

_FREE = slots.c.task_id.is_(None)
_OF_MODEL = slots.c.model_id == bindparam("model")
_FIRST_FREE = select(slots.c.number).where(_OF_MODEL, _FREE).limit(1)
_TAKE = slots.update().where(_OF_MODEL, slots.c.number == bindparam("slot"), _FREE)
_RELEASE = slots.update().where(slots.c.task_id == bindparam("task")).values(task_id=None)
_UNFINISHED = (
    select(
        *(models.c[name] for name in ("id", "arm", "path", "round")),
        models.c.state == ModelState.COLLECTING,
        exists().where(slots.c.model_id == models.c.id, _FREE),
    )
    .where(
        models.c.study_id == STUDY,
        models.c.gold.is_(None),
        or_(*(models.c.state == state for state in UNFINISHED)),
    )
    .order_by(models.c.round, func.length(models.c.path), models.c.path, models.c.arm)
)
_TAKEN = (
    select(models.c.arm, func.count())
    .join_from(slots, models)
    .where(models.c.study_id == STUDY, ~_FREE)
    .group_by(models.c.arm)
)
_LEASED = select(tasks.c.id).where(tasks.c.study_id == STUDY, tasks.c.state == TaskState.LEASED)
_UNDER_WAY = _LEASED.where(tasks.c.model_id == bindparam("model")).limit(1)


class Node(NamedTuple):
    """As much of a model as scheduling needs."""

    id: int
    arm: str
    path: str
    round: int
    is_collecting: bool
    is_open: bool  # It has a free slot.


class Slots(Queries):
    def add(self, model_id: int, n_slots: int) -> None:
        self.connection.execute(
            slots.insert(), [{"model_id": model_id, "number": number} for number in range(n_slots)]
        )

    def remove(self, model_id: int) -> None:
        self.connection.execute(slots.delete().where(slots.c.model_id == model_id))

    def take(self, model_id: int, task_id: int) -> bool:
        """Give the task one of the model's slots, if one is free."""
        number = self.run(_FIRST_FREE, model=model_id).scalar()
        if number is not None:
            self.connection.execute(_TAKE, {"model": model_id, "slot": number, "task_id": task_id})
        return number is not None

    def release(self, task_id: int) -> None:
        self.connection.execute(_RELEASE, {"task": task_id})

    def list_unfinished(self) -> list[Node]:
        return list(map(Node._make, self.run(_UNFINISHED).all()))

    def count_free(self) -> int:
        return int(
            self.run(
                select(func.count())
                .select_from(slots.join(models))
                .where(models.c.study_id == STUDY, _FREE)
            ).scalar_one()
        )

    def count_taken(self) -> dict[str, int]:
        """By arm: accepted work and live leases."""
        return {row[0]: row[1] for row in self.run(_TAKEN)}

    def is_complete(self, model_id: int) -> bool:
        """Whether each of the model's slots holds accepted work."""
        return (
            self.run(_FIRST_FREE, model=model_id).first() is None
            and self.run(_UNDER_WAY, model=model_id).first() is None
        )

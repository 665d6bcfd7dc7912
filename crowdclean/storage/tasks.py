"""Tasks and their votes. A vote is never changed or deleted; its task's state says whether it counts."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, select

from crowdclean.core.states import TaskState
from crowdclean.core.votes import Vote
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import models, tasks, votes, workers
from crowdclean.storage.workers import name_worker


@dataclass(frozen=True)
class TaskRecord:
    id: int
    model_id: int
    worker_id: int
    number: int  # Among its worker's tasks, from 1.
    state: TaskState
    leased_at: float
    expires_at: float
    submitted_at: float | None
    draft: dict[str, list[str]]  # The form as it stood at the last save.
    remark: str | None

    @property
    def is_submitted(self) -> bool:
        return self.submitted_at is not None

    @property
    def duration_seconds(self) -> float | None:
        """From first sight to sending."""
        return None if self.submitted_at is None else self.submitted_at - self.leased_at


_SELECT = select(*(tasks.c[field.name] for field in fields(TaskRecord)))
_OF_STUDY = _SELECT.where(tasks.c.study_id == STUDY)
_OF_WORKER = _SELECT.where(tasks.c.worker_id == bindparam("worker"))
_LATEST = _OF_WORKER.order_by(tasks.c.number.desc()).limit(1)
_NUMBERED = _OF_WORKER.where(tasks.c.number == bindparam("number"))
_MODELS_OF_WORKER = (
    select(models.c.id, models.c.arm, models.c.path)
    .join(tasks)
    .where(tasks.c.worker_id == bindparam("worker"))
)
_OVERDUE = _OF_STUDY.where(
    tasks.c.state == TaskState.LEASED, tasks.c.expires_at <= bindparam("now")
)


def _make_record(row: Row[*tuple[Any, ...]]) -> TaskRecord:
    values = row._asdict()
    values.update(state=TaskState(row.state))
    return TaskRecord(**values)


class Tasks(Queries):
    def add(self, **values: Any) -> TaskRecord:
        values |= {"state": TaskState.LEASED, "submitted_at": None, "draft": {}, "remark": None}
        return TaskRecord(self.insert(tasks, **values), **values)

    def find(self) -> list[TaskRecord]:
        return [_make_record(row) for row in self.run(_OF_STUDY.order_by(tasks.c.id))]

    def find_of_worker(self, worker_id: int, number: int | None = None) -> TaskRecord | None:
        """The worker's task with this number, or their latest."""
        row = self.run(
            _LATEST if number is None else _NUMBERED, worker=worker_id, number=number
        ).first()
        return None if row is None else _make_record(row)

    def list_models(self, worker_id: int) -> dict[int, tuple[str, str]]:
        """The arm and path of each model that the worker has had a task on."""
        return {
            key: (arm, path)
            for key, arm, path in self.run(_MODELS_OF_WORKER, worker=worker_id).all()
        }

    def list_overdue(self, now: float) -> list[TaskRecord]:
        return [_make_record(row) for row in self.run(_OVERDUE, now=now)]

    def update(self, task: TaskRecord, **values: Any) -> TaskRecord:
        self.change(tasks, task.id, **values)
        return replace(task, **values)

    def add_votes(self, task_id: int, verdicts: Mapping[str, str]) -> None:
        rows = [
            {"task_id": task_id, "feature": feature, "verdict": verdict}
            for feature, verdict in verdicts.items()
        ]
        self.connection.execute(votes.insert(), rows)

    def read_votes(self) -> dict[int, list[Vote]]:
        """Every stored vote, used or not, by task."""
        return self._read_votes()

    def read_model_votes(self, model_id: int) -> dict[int, list[Vote]]:
        return self._read_votes(tasks.c.state == TaskState.ACCEPTED, tasks.c.model_id == model_id)

    def read_arm_votes(self, arm: str, last_round: int) -> dict[int, list[Vote]]:
        of_arm = select(models.c.id).where(
            models.c.study_id == STUDY, models.c.arm == arm, models.c.round <= last_round
        )
        return self._read_votes(tasks.c.state == TaskState.ACCEPTED, tasks.c.model_id.in_(of_arm))

    def _read_votes(self, *conditions: ColumnElement[bool]) -> dict[int, list[Vote]]:
        query = select(tasks.c.id, workers.c.number, votes.c.feature, votes.c.verdict).select_from(
            votes.join(tasks).join(workers)
        )
        found: dict[int, list[Vote]] = {}
        for task_id, number, feature, verdict in self.run(
            query.where(tasks.c.study_id == STUDY, *conditions)
        ).all():
            found.setdefault(task_id, []).append(Vote(name_worker(number), feature, verdict))
        return {task_id: sorted(found[task_id]) for task_id in sorted(found)}

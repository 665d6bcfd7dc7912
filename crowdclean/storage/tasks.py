"""Tasks and their answers.

An answer is never changed or deleted. The state of its task says whether it is used.
"""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from sqlalchemy import ColumnElement, Row, bindparam, select

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.states import ModelState, TaskState
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import answers, models, tasks, workers
from crowdclean.storage.workers import WorkerRecord, name_worker

# The remark on a task that its worker was never shown.
REPEATED = "the same as an earlier task, whose answers stand for it"

# How the remark begins on a task that was closed because everyone moved on.
CUT_SHORT = "the round ended before it was sent"


@dataclass(frozen=True)
class TaskRecord:
    """One worker's piece of work on one model. Times are in seconds.

    Attributes:
        id: Its key in the database.
        model_id: The model that it is for.
        worker_id: The worker who has it.
        worker_number: Their place in the study's order of arrival.
        number: Its position among that worker's tasks, from 1.
        state: Whether it is under way and, once sent, whether it is used.
        leased_at: When the worker first saw it.
        expires_at: When its lease ends, unless the worker's activity renews it.
        parts_sent_at: If it comes in parts, when each before the current one was sent.
        submitted_at: When it was sent, if it was. For a task in parts, that is its last part.
        draft: The form's fields as they stood at the last save.
        remark: Why it is not used, if it is not.
    """

    id: int
    model_id: int
    worker_id: int
    worker_number: int
    number: int
    state: TaskState
    leased_at: float
    expires_at: float
    parts_sent_at: list[float]
    submitted_at: float | None
    draft: dict[str, list[str]]
    remark: str | None

    @property
    def is_submitted(self) -> bool:
        """Whether all its answers are stored."""
        return self.submitted_at is not None

    @property
    def was_cut_short(self) -> bool:
        """Whether its round ended before it was sent. Any saved marks then became its answers."""
        return (self.remark or "").startswith(CUT_SHORT)

    @property
    def is_over(self) -> bool:
        """Whether its worker can do no more on it."""
        return self.is_submitted or self.was_cut_short

    @property
    def part(self) -> int:
        """The part that its worker has reached, from 1."""
        return len(self.parts_sent_at) + 1

    def is_held(self, now: float) -> bool:
        """Return whether its lease still runs. One that is overdue may not be marked so yet."""
        return self.state is TaskState.LEASED and self.expires_at > now

    def has_sent(self, part: int) -> bool:
        """Return whether the answers to this part are stored, so that nothing can change them."""
        return self.is_submitted or part < self.part

    @property
    def duration_seconds(self) -> float | None:
        """The time from first sight to sending, or None if it has not been sent."""
        if self.submitted_at is None:
            return None
        return self.submitted_at - self.leased_at


_OWN_COLUMNS = [tasks.c[field.name] for field in fields(TaskRecord) if field.name in tasks.c]
_SELECT = select(*_OWN_COLUMNS, workers.c.number.label("worker_number")).join_from(tasks, workers)
_OF_STUDY = _SELECT.where(tasks.c.study_id == STUDY)
_OF_WORKER = _SELECT.where(tasks.c.worker_id == bindparam("worker"))
_LATEST = _OF_WORKER.order_by(tasks.c.number.desc()).limit(1)
_NUMBERED = _OF_WORKER.where(tasks.c.number == bindparam("number"))
_SUBMITTED = _OF_WORKER.where(tasks.c.submitted_at.is_not(None)).limit(1)
_REPEATED = _OF_WORKER.where(tasks.c.remark == REPEATED)
_OVERDUE = _OF_STUDY.where(
    tasks.c.state == TaskState.LEASED, tasks.c.expires_at <= bindparam("now")
)
_IS_ACCEPTED = tasks.c.state == TaskState.ACCEPTED
_ANSWERS = (
    select(tasks.c.id, workers.c.number, answers.c.question, answers.c.item, answers.c.value)
    .select_from(answers.join(tasks).join(workers))
    .where(tasks.c.study_id == STUDY)
)


def _make_record(row: Row[*tuple[Any, ...]]) -> TaskRecord:
    values = row._asdict()
    values.update(state=TaskState(row.state))
    return TaskRecord(**values)


class Tasks(Queries):
    """Queries about a study's tasks and answers."""

    def add(self, worker: WorkerRecord, **values: Any) -> TaskRecord:
        """Add a task that is newly leased to the worker, with these columns, and return it."""
        values |= {"worker_id": worker.id}
        values |= {"state": TaskState.LEASED, "draft": {}, "remark": None}
        values |= {"parts_sent_at": [], "submitted_at": None}
        return TaskRecord(self.insert(tasks, **values), worker_number=worker.number, **values)

    def find(self) -> list[TaskRecord]:
        """Return all tasks, oldest first."""
        return [_make_record(row) for row in self.run(_OF_STUDY.order_by(tasks.c.id))]

    def find_of_worker(self, worker_id: int, number: int | None = None) -> TaskRecord | None:
        """Return the worker's task with this number or, without a number, their latest."""
        statement = _LATEST if number is None else _NUMBERED
        row = self.run(statement, worker=worker_id, number=number).first()
        if row is None:
            return None
        return _make_record(row)

    def find_of_models(self, model_ids: Sequence[int]) -> list[TaskRecord]:
        """Return the tasks of these models, oldest first."""
        query = _OF_STUDY.where(tasks.c.model_id.in_(model_ids)).order_by(tasks.c.id)
        return [_make_record(row) for row in self.run(query)]

    def has_submitted(self, worker_id: int) -> bool:
        """Return whether the answers to any of the worker's tasks are stored."""
        return self.run(_SUBMITTED, worker=worker_id).first() is not None

    def list_questions(self, task_id: int) -> list[str]:
        """Return the questions to which a task has answers."""
        query = select(answers.c.question).where(answers.c.task_id == task_id).distinct()
        return list(self.run(query).scalars())

    def count_repeated(self, worker_id: int) -> int:
        """Return the number of the worker's tasks for which their earlier answers stand."""
        return len(self.run(_REPEATED, worker=worker_id).all())

    def list_overdue(self, now: float) -> list[TaskRecord]:
        """Return the leased tasks whose time has run out."""
        return [_make_record(row) for row in self.run(_OVERDUE, now=now)]

    def update(self, task: TaskRecord, **values: Any) -> TaskRecord:
        """Set some of a task's columns, and return the task as it is then."""
        self.change(tasks, task.id, **values)
        return replace(task, **values)

    def add_answers(self, task_id: int, given: Sequence[Answer]) -> None:
        """Store a task's answers. The database refuses a second answer to the same question."""
        rows = [(task_id, question, item, json.dumps(value)) for question, item, value in given]
        self.insert_many(answers, rows)

    def read_submissions(self) -> list[Submission]:
        """Return all stored work, used or not."""
        return self._read_submissions()

    def read_model_submissions(self, model_id: int) -> list[Submission]:
        """Return the accepted work of one model's workers."""
        return self._read_submissions(_IS_ACCEPTED, tasks.c.model_id == model_id)

    def read_arm_submissions(self, arm: str, last_round: int) -> list[Submission]:
        """Return the work that is in use in an arm, up to and including a round."""
        of_arm = select(models.c.id).where(
            models.c.study_id == STUDY,
            models.c.arm == arm,
            models.c.round <= last_round,
            models.c.state != ModelState.DISCARDED,
        )
        return self._read_submissions(_IS_ACCEPTED, tasks.c.model_id.in_(of_arm))

    def _read_submissions(self, *conditions: ColumnElement[bool]) -> list[Submission]:
        """Sort in Python, because databases differ in how they order text."""
        by_task: dict[tuple[int, int], list[Answer]] = defaultdict(list)
        for task_id, number, question, item, value in self.run(_ANSWERS.where(*conditions)).all():
            by_task[task_id, number].append(Answer(question, item, value))
        submissions = []
        for (task_id, number), given in sorted(by_task.items()):
            submissions.append(Submission(task_id, name_worker(number), tuple(sorted(given))))
        return submissions

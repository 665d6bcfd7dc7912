"""Which arm each person counts in, so that nobody counts twice."""

from collections import defaultdict
from typing import NamedTuple

from crowdclean.analysis.work import Work
from crowdclean.storage import TaskRecord, WorkerRecord
from crowdclean.storage.tasks import REPEATED


class Person(NamedTuple):
    """A worker who has had a task.

    Attributes:
        worker: Their record.
        arm: The arm of their first task in use or, if none is, of their first task.
        path: The first-round path of that task. People on one path are not independent.
        tasks: All the tasks that they were shown, oldest first.
        counted: Those of them that are in use in their arm.
        saw_other_arms: Whether any of their tasks was in another arm.
    """

    worker: WorkerRecord
    arm: str
    path: int
    tasks: list[TaskRecord]
    counted: list[TaskRecord]
    saw_other_arms: bool


def list_people(work: Work) -> list[Person]:
    """Return everyone who has had a task, in the order in which they got their first."""
    tasks_by_worker = defaultdict(list)
    for task in work.tasks:
        if task.remark != REPEATED:
            tasks_by_worker[task.worker_id].append(task)
    return [_describe_person(work, tasks) for tasks in tasks_by_worker.values()]


def _describe_person(work: Work, tasks: list[TaskRecord]) -> Person:
    used = [task for task in tasks if task.id in work.used_ids]
    first = (used or tasks)[0]
    model = work.models[first.model_id]
    in_arm = [task for task in tasks if work.models[task.model_id].arm == model.arm]
    return Person(
        worker=work.workers[first.worker_id],
        arm=model.arm,
        path=model.steps[0],
        tasks=tasks,
        counted=[task for task in in_arm if task.id in work.used_ids],
        saw_other_arms=len(in_arm) < len(tasks),
    )

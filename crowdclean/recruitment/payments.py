"""Who is owed pay. That is apart from whether their work is usable, and from their status on the platform.

Nothing here rejects anyone or pays a bonus.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

from crowdclean.core.states import Outcome, TaskState
from crowdclean.recruitment.links import make_code
from crowdclean.recruitment.listing import read_listing
from crowdclean.recruitment.prolific import APPROVED, AWAITING_REVIEW, PLACE_GIVEN_UP, Prolific
from crowdclean.runner.leases import end_lease
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord


class Debt(NamedTuple):
    worker: str
    participant: str | None
    code: str | None
    why: str
    usable: bool
    platform_status: str | None
    approved: bool


def find_owed(workers: Sequence[WorkerRecord], tasks: Sequence[TaskRecord]) -> list[WorkerRecord]:
    """Everyone who sent work, whatever became of it, and everyone who came and found no slot."""
    worked = {task.worker_id for task in tasks if task.is_submitted}
    return [worker for worker in workers if worker.id in worked or worker.outcome is Outcome.FULL]


def list_debts(study: StoredStudy) -> list[Debt]:
    with study.read() as transaction:
        workers, tasks = transaction.workers.find(), transaction.tasks.find()
    states: dict[int, set[TaskState]] = {}
    for task in (task for task in tasks if task.is_submitted):
        states.setdefault(task.worker_id, set()).add(task.state)
    debts = []
    for worker in find_owed(workers, tasks):
        own = states.get(worker.id, set())
        why = "sent late" if own == {TaskState.LATE} else "did the task" if own else "found no slot"
        code = worker.outcome and make_code(study, worker.outcome, worker)
        approved = worker.approved_at is not None
        debts.append(
            Debt(
                worker.name,
                worker.participant,
                code,
                why,
                TaskState.ACCEPTED in own,
                worker.platform_status,
                approved,
            )
        )
    return debts


def record_statuses(study: StoredStudy, submissions: Sequence[dict[str, Any]]) -> None:
    """Note each worker's status on Prolific, and free the slots of those who have just returned or timed out."""
    statuses = {each["id"]: each["status"] for each in submissions}
    with study.write() as transaction:
        for worker in transaction.workers.find():
            if (
                status := statuses.get(worker.session, worker.platform_status)
            ) != worker.platform_status:
                approved_at = worker.approved_at or (
                    transaction.now if status == APPROVED else None
                )
                transaction.workers.update(worker, platform_status=status, approved_at=approved_at)
                if status in PLACE_GIVEN_UP:
                    end_lease(transaction, worker, f"{status.lower()} on Prolific")


def approve(study: StoredStudy) -> list[Debt]:
    """Approve those who are owed, and give those who could not be: on Prolific, anyone not awaiting review.

    Without Prolific's API this only records that you have paid or credited them.
    """
    if not (listed_id := read_listing(study).get("id")):
        with study.write() as transaction:
            for worker in find_owed(transaction.workers.find(), transaction.tasks.find()):
                transaction.workers.update(
                    worker, approved_at=worker.approved_at or transaction.now
                )
        return []
    with Prolific() as prolific:
        record_statuses(study, prolific.list_submissions(listed_id))
        with study.read() as transaction:
            owed = find_owed(transaction.workers.find(), transaction.tasks.find())
        for worker in (worker for worker in owed if worker.platform_status == AWAITING_REVIEW):
            prolific.call(
                "POST", f"submissions/{worker.session}/transition/", json={"action": "APPROVE"}
            )
        record_statuses(study, prolific.list_submissions(listed_id))
    return [debt for debt in list_debts(study) if not debt.approved]

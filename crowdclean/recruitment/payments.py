"""Who is owed pay, and approving them.

Being owed pay depends neither on whether the work is usable nor on the worker's status on the
platform. Nothing here rejects anyone or pays a bonus.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from crowdclean.core.states import Outcome, TaskState
from crowdclean.recruitment.links import make_code
from crowdclean.recruitment.listing import read_listing
from crowdclean.recruitment.prolific import APPROVED, AWAITING_REVIEW, PLACE_GIVEN_UP, Prolific
from crowdclean.runner.leases import end_lease
from crowdclean.storage import StoredStudy, TaskRecord, WorkerRecord


class Debt(NamedTuple):
    """One worker who is owed pay or credit. The fields are the columns of `crowdclean owed`.

    Attributes:
        worker: The worker's name in the study.
        participant: Their id on the platform, if their link had one.
        code: The completion code that they were shown. None until they reach an outcome.
        why: "did the task", "sent late" or "found no slot".
        usable: Whether any of their work was accepted.
        platform_status: Their submission's status when Prolific was last asked.
        approved: Whether they have been approved for payment.
    """

    worker: str
    participant: str | None
    code: str | None
    why: str
    usable: bool
    platform_status: str | None
    approved: bool


def find_owed(workers: Sequence[WorkerRecord], tasks: Sequence[TaskRecord]) -> list[WorkerRecord]:
    """Return everyone who sent work, whatever became of it, or who came and found no slot."""
    senders = {task.worker_id for task in tasks if task.is_submitted}
    return [worker for worker in workers if worker.id in senders or worker.outcome is Outcome.FULL]


def list_debts(study: StoredStudy) -> list[Debt]:
    """Return a row for everyone who is owed, including those who have been approved."""
    with study.read() as transaction:
        workers = transaction.workers.find()
        tasks = transaction.tasks.find()
    states_by_worker: dict[int, set[TaskState]] = defaultdict(set)
    for task in tasks:
        if task.is_submitted:
            states_by_worker[task.worker_id].add(task.state)
    owed = find_owed(workers, tasks)
    return [_describe_debt(study, worker, states_by_worker[worker.id]) for worker in owed]


def record_statuses(study: StoredStudy, submissions: Sequence[dict[str, Any]]) -> None:
    """Store each worker's status on Prolific, and free the slots of those who have just left."""
    statuses = {submission["id"]: submission["status"] for submission in submissions}
    with study.write() as transaction:
        for worker in transaction.workers.find():
            status = statuses.get(worker.session, worker.platform_status)
            if status == worker.platform_status:
                continue
            approved_at = worker.approved_at
            if status == APPROVED and not approved_at:
                approved_at = transaction.now
            transaction.workers.update(worker, platform_status=status, approved_at=approved_at)
            if status in PLACE_GIVEN_UP:
                end_lease(transaction, worker, f"{status.lower()} on Prolific")


def approve(study: StoredStudy) -> list[Debt]:
    """Approve those who are owed.

    Without Prolific's API, this only records that the researcher has paid or credited them.

    Returns:
        Those who are still owed. Prolific can approve only a submission that awaits review.
    """
    listing_id = read_listing(study).get("id")
    if not listing_id:
        _record_approvals(study)
        return []
    _approve_on_prolific(study, listing_id)
    return [debt for debt in list_debts(study) if not debt.approved]


def _describe_debt(study: StoredStudy, worker: WorkerRecord, sent: set[TaskState]) -> Debt:
    """Return a worker's row, given the states of the tasks that they sent."""
    if not sent:
        why = "found no slot"
    elif sent == {TaskState.LATE}:
        why = "sent late"
    else:
        why = "did the task"
    code = None
    if worker.outcome:
        code = make_code(study, worker.outcome, worker)
    return Debt(
        worker=worker.name,
        participant=worker.participant,
        code=code,
        why=why,
        usable=TaskState.ACCEPTED in sent,
        platform_status=worker.platform_status,
        approved=worker.approved_at is not None,
    )


def _record_approvals(study: StoredStudy) -> None:
    with study.write() as transaction:
        for worker in find_owed(transaction.workers.find(), transaction.tasks.find()):
            transaction.workers.update(worker, approved_at=worker.approved_at or transaction.now)


def _approve_on_prolific(study: StoredStudy, listing_id: str) -> None:
    with Prolific() as prolific:
        record_statuses(study, prolific.list_submissions(listing_id))
        with study.read() as transaction:
            owed = find_owed(transaction.workers.find(), transaction.tasks.find())
        for worker in owed:
            if worker.platform_status == AWAITING_REVIEW:
                endpoint = f"submissions/{worker.session}/transition/"
                prolific.call("POST", endpoint, json={"action": "APPROVE"})
        # A worker counts as approved only once Prolific says so.
        record_statuses(study, prolific.list_submissions(listing_id))

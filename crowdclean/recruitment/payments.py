"""Who is owed pay, and approving them.

Being owed pay depends neither on whether the work is usable nor on the worker's status on the
platform. Nothing here rejects anyone or pays a bonus.
"""

import logging
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from crowdclean.core.states import TaskState
from crowdclean.recruitment.links import make_code
from crowdclean.recruitment.listing_record import read_listing
from crowdclean.recruitment.prolific import (
    AWAITING_REVIEW,
    PAID,
    PLACE_GIVEN_UP,
    PROCESSING,
    Prolific,
    RefusedError,
)
from crowdclean.recruitment.submissions import Submission, group_by_participant, list_submissions
from crowdclean.runner.leases import end_lease
from crowdclean.storage import StoredStudy, TaskRecord, Transaction, WorkerRecord

logger = logging.getLogger(__name__)


class Debt(NamedTuple):
    """One worker who is owed pay or credit. The fields are the columns of `crowdclean owed`.

    Attributes:
        worker: The worker's name in the study.
        participant: Their id on the platform, if their link had one.
        code: The completion code that they were shown. None until they reach an outcome.
        why: "did the task", "sent late" or "found no slot".
        usable: Whether any of their work was accepted.
        platform_status: Their submission's status when Prolific was last asked.
        approved: Whether they have been approved for payment, or paid in full by a bonus.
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
    owed = []
    for worker in workers:
        if worker.id in senders or worker.turned_away_at is not None:
            owed.append(worker)
    return owed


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


def record_statuses(study: StoredStudy, submissions: Sequence[Submission]) -> None:
    """Store each worker's status on Prolific, and free the slots of those who have just left."""
    by_participant = group_by_participant(submissions)
    with study.write() as transaction:
        for worker in transaction.workers.find():
            if worker.participant not in by_participant:
                continue
            status = by_participant[worker.participant][0].status
            if status == worker.platform_status:
                continue
            worker = transaction.workers.update(worker, platform_status=status)
            if status in PAID:
                _mark_approved(transaction, worker)
            if status in PLACE_GIVEN_UP:
                end_lease(transaction, worker, f"{status.lower()} on Prolific")


def refresh_debts(study: StoredStudy) -> None:
    """Find out whom the researcher has paid on Prolific's own pages, if the study is listed there.

    Raises:
        PlatformError: Prolific cannot be asked.
    """
    if "id" in read_listing(study):
        with Prolific() as prolific:
            _refresh(study, prolific)


def approve(study: StoredStudy) -> list[Debt]:
    """Approve those who are owed, each person once however many submissions they have.

    Without Prolific's API, this only records that the researcher has paid or credited them.

    Returns:
        Those who are still owed. Prolific can approve only a submission that awaits review.
    """
    if "id" in read_listing(study):
        with Prolific() as prolific:
            _approve_on_prolific(study, prolific)
    else:
        _record_approvals(study, _list_unapproved(study))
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
        approved=worker.approved_at is not None or worker.platform_status == PROCESSING,
    )


def _list_unapproved(study: StoredStudy) -> list[WorkerRecord]:
    with study.read() as transaction:
        owed = find_owed(transaction.workers.find(), transaction.tasks.find())
    return [worker for worker in owed if worker.approved_at is None]


def _mark_approved(transaction: Transaction, worker: WorkerRecord) -> None:
    transaction.workers.update(worker, approved_at=worker.approved_at or transaction.now)


def _record_approvals(study: StoredStudy, workers: Sequence[WorkerRecord]) -> None:
    with study.write() as transaction:
        for worker in workers:
            _mark_approved(transaction, worker)


def _refresh(study: StoredStudy, prolific: Prolific) -> dict[str, list[Submission]]:
    """Store what Prolific says about everybody's pay, and return the submissions by participant."""
    submissions = list_submissions(study, prolific)
    record_statuses(study, submissions)
    by_participant = group_by_participant(submissions)
    for worker in _list_unapproved(study):
        attempts = by_participant.get(worker.participant or "", [])
        if _was_paid_by_bonus(study, prolific, attempts):
            _record_approvals(study, [worker])
    return by_participant


def _was_paid_by_bonus(
    study: StoredStudy, prolific: Prolific, attempts: Sequence[Submission]
) -> bool:
    """Return whether bonuses have made up the reward, for attempts that cannot be approved."""
    bonus_cents = 0
    for attempt in attempts:
        if not attempt.holds_place:
            bonus_cents += sum(prolific.read_submission(attempt.id).get("bonus_payments") or [])
    reward = study.settings.recruitment.reward
    return reward is not None and bonus_cents >= round(100 * reward)


def _approve_on_prolific(study: StoredStudy, prolific: Prolific) -> None:
    by_participant = _refresh(study, prolific)
    for worker in _list_unapproved(study):
        attempts = by_participant.get(worker.participant or "")
        if not attempts or attempts[0].status != AWAITING_REVIEW:
            continue
        try:
            prolific.approve(attempts[0].id)
        except RefusedError as error:  # They may just have returned it. The others need not wait.
            logger.warning("%s was not approved. %s", worker.name, error)
        else:
            # Prolific's list can take a while to show an approval that it has accepted.
            _record_approvals(study, [worker])
    record_statuses(study, list_submissions(study, prolific))

"""Giving a worker a task, or letting them wait for one."""

from dataclasses import dataclass

from crowdclean.core.states import ModelState, Outcome, Stage, TaskState, WaitReason
from crowdclean.runner.leases import expire_overdue, renew, start_lease
from crowdclean.runner.scheduling import PRESENT_SECONDS, Prospects, locate_in_queue
from crowdclean.runner.together.dealing import RoundProspects
from crowdclean.runner.together.timer import start_timer
from crowdclean.runner.turns import end_turn, find_prospects, reopen_turn
from crowdclean.settings.staffing import choose_wait_minutes
from crowdclean.storage import PastTask, StoredStudy, TaskRecord, Transaction, WorkerRecord
from crowdclean.storage.tasks import REPEATED

# Noting every request of a waiting page would make each of them wait for the disk.
_NOTE_PRESENCE_SECONDS = PRESENT_SECONDS / 3


@dataclass(frozen=True)
class Wait:
    """What a waiting worker is told.

    Attributes:
        reason: Why they have no task.
        place: Their place in the queue, from 1. With `together` there is none, and it is 0.
        left_seconds: How much longer they will wait at most. With `together` that is 0 too.
        has_worked: Whether they have already done a task.
    """

    reason: WaitReason
    place: int
    left_seconds: float
    has_worked: bool


@dataclass(frozen=True)
class Assignment:
    """What a worker should do now. At the task stage, they either have a task or are waiting.

    Attributes:
        worker: The worker, with their stage.
        task: The task that they hold, if any.
        wait: How they are waiting, if they are.
    """

    worker: WorkerRecord
    task: TaskRecord | None = None
    wait: Wait | None = None


def assign_task(study: StoredStudy, worker_id: int, *, ready_for: int | None = None) -> Assignment:
    """Return what the worker should do now. At the task stage, renew their lease or start one.

    A worker who was turned away is let in again if a slot is free for them now.

    Args:
        study: The study.
        worker_id: The worker.
        ready_for: With `together`, the only round that the worker may start, unless it is their
            first. They can so read the last round's results without starting the timer.
    """
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if not worker.may_be_assigned:
            return Assignment(worker)
        expire_overdue(transaction)
        if worker.outcome is Outcome.FULL and _has_task_now(study, transaction, worker):
            worker = reopen_turn(transaction, worker)
        if worker.stage is not Stage.TASK:
            return Assignment(worker)
        latest = transaction.tasks.find_of_worker(worker_id)
        if latest and not latest.is_over:
            return Assignment(worker, renew(study, transaction, latest))
        if study.settings.crowd.together:
            return _join_round(study, transaction, worker, ready_for)
        return _find_next_task(study, transaction, worker, is_new=latest is None)


def _has_task_now(study: StoredStudy, transaction: Transaction, worker: WorkerRecord) -> bool:
    return find_prospects(study, transaction, worker).choose_model() is not None


def _join_round(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, ready_for: int | None
) -> Assignment:
    """Give the worker a task of the open round, in a slot that is added for them."""
    prospects = RoundProspects(study, transaction, worker)
    model = prospects.choose_model()
    is_ready = not prospects.seats or ready_for in (None, prospects.round.number)
    if model and is_ready:
        worker = _stop_waiting(transaction, worker)
        transaction.slots.add_another(model.id)
        start_timer(study, transaction, model.round)
        task = start_lease(study, transaction, worker, model.id, len(prospects.seats) + 1)
        return Assignment(worker, task)
    worker = _note_waiting(transaction, worker)
    has_worked = transaction.tasks.has_submitted(worker.id)
    if not prospects.may_get_task():
        return Assignment(end_turn(study, transaction, worker, has_worked=has_worked))
    reason = WaitReason.READY if model else prospects.explain_wait()
    wait = Wait(reason, place=0, left_seconds=0, has_worked=has_worked)
    return Assignment(worker, wait=wait)


def _find_next_task(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, is_new: bool
) -> Assignment:
    prospects = Prospects(study, transaction, worker, is_new=is_new)
    while model := prospects.choose_model():
        worker = _stop_waiting(transaction, worker)
        number = len(prospects.candidate.past) + 1
        task = start_lease(study, transaction, worker, model.id, number)
        same_task = prospects.candidate.find_same_task(model)
        if same_task is None:
            return Assignment(worker, task)
        _repeat_answers(transaction, same_task, task)
        prospects = Prospects(study, transaction, worker)
    return _wait_or_finish(study, transaction, prospects)


def _repeat_answers(transaction: Transaction, earlier: PastTask, task: TaskRecord) -> None:
    """Complete a task with the answers that its worker gave when they were shown the same."""
    for submission in transaction.tasks.read_model_submissions(earlier.model_id):
        if submission.task_id == earlier.id:
            transaction.tasks.add_answers(task.id, submission.answers)
    transaction.tasks.update(
        task, state=TaskState.ACCEPTED, submitted_at=transaction.now, remark=REPEATED
    )
    if transaction.slots.is_complete(task.model_id):
        transaction.models.update(task.model_id, state=ModelState.READY)


def _wait_or_finish(
    study: StoredStudy, transaction: Transaction, prospects: Prospects
) -> Assignment:
    worker = _note_waiting(transaction, prospects.candidate.worker)
    assert worker.waiting_since is not None
    has_worked = bool(prospects.candidate.past)
    settings = study.settings
    wait_minutes = choose_wait_minutes(settings.arm, settings.crowd, settings.recruitment)
    left_seconds = worker.waiting_since + 60 * wait_minutes - transaction.now
    if left_seconds <= 0 or not prospects.may_get_task():
        return Assignment(end_turn(study, transaction, worker, has_worked=has_worked))
    place = transaction.workers.count_ahead(locate_in_queue(transaction, worker)) + 1
    return Assignment(worker, wait=Wait(prospects.explain_wait(), place, left_seconds, has_worked))


def _stop_waiting(transaction: Transaction, worker: WorkerRecord) -> WorkerRecord:
    if worker.waiting_since is None:
        return worker
    return transaction.workers.update(worker, waiting_since=None, seen_waiting_at=None)


def _note_waiting(transaction: Transaction, worker: WorkerRecord) -> WorkerRecord:
    """Put the worker into the queue, or note that they are still there."""
    now = transaction.now
    if worker.waiting_since is None:
        return transaction.workers.update(worker, waiting_since=now, seen_waiting_at=now)
    if worker.seen_waiting_at is None or now - worker.seen_waiting_at >= _NOTE_PRESENCE_SECONDS:
        return transaction.workers.update(worker, seen_waiting_at=now)
    return worker

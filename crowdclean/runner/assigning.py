"""Giving a worker a task, letting them wait for one, or ending their turn."""

from dataclasses import dataclass

from crowdclean.core.states import Outcome, Stage, StudyState
from crowdclean.runner.leases import end_lease, expire_overdue, renew, start_lease
from crowdclean.runner.scheduling import choose_model, may_get_task
from crowdclean.storage import StoredStudy, TaskRecord, Transaction, WorkerRecord


@dataclass(frozen=True)
class Assignment:
    """What a worker should do now. At the task stage without a task, they are waiting.

    Attributes:
        worker: The worker, with their stage.
        task: The task that they hold, if any.
        wait_left_seconds: How much longer they will wait at most.
        has_worked: Whether a waiting worker has already done a task.
    """

    worker: WorkerRecord
    task: TaskRecord | None = None
    wait_left_seconds: float = 0
    has_worked: bool = False


def assign_task(study: StoredStudy, worker_id: int) -> Assignment:
    """Return what the worker should do now. At the task stage, renew their lease or start one."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.TASK:
            return Assignment(worker)
        expire_overdue(transaction)
        latest = transaction.tasks.find_of_worker(worker_id)
        if latest and not latest.is_submitted:
            return Assignment(worker, renew(study, transaction, latest))

        n_done = latest.number if latest else 0
        model = None
        if transaction.state is StudyState.RUNNING:
            model = choose_model(study, transaction, worker)
        if model is None:
            return _wait_or_finish(study, transaction, worker, has_worked=n_done > 0)
        if worker.waiting_since is not None:
            worker = transaction.workers.update(worker, waiting_since=None)
        return Assignment(worker, start_lease(study, transaction, worker, model.id, n_done + 1))


def stop_working(study: StoredStudy, worker_id: int) -> None:
    """End the turn of a worker who has done a task and wants no more."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        latest = transaction.tasks.find_of_worker(worker_id)
        has_worked = latest is not None and (latest.is_submitted or latest.number > 1)
        if worker.stage is Stage.TASK and has_worked:
            end_lease(transaction, worker)
            end_turn(study, transaction, worker, has_worked=True)


def end_turn(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, has_worked: bool
) -> WorkerRecord:
    """Move a worker past the task stage, and return them as they are then."""
    if not has_worked:
        return transaction.workers.update(worker, stage=Stage.EXIT, outcome=Outcome.FULL)
    stage = Stage.SURVEY if study.settings.survey else Stage.EXIT
    return transaction.workers.update(worker, stage=stage, outcome=Outcome.DONE)


def _wait_or_finish(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, has_worked: bool
) -> Assignment:
    waiting_since = worker.waiting_since
    if waiting_since is None:
        waiting_since = transaction.now
        worker = transaction.workers.update(worker, waiting_since=waiting_since)
    left_seconds = waiting_since + 60 * study.settings.crowd.wait_minutes - transaction.now
    if left_seconds > 0 and may_get_task(study, transaction, worker):
        return Assignment(worker, wait_left_seconds=left_seconds, has_worked=has_worked)
    return Assignment(end_turn(study, transaction, worker, has_worked=has_worked))

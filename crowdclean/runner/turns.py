"""Ending a worker's turn, and giving them another."""

from crowdclean.core.states import Outcome, Stage
from crowdclean.runner.leases import end_lease
from crowdclean.runner.scheduling import Prospects
from crowdclean.storage import StoredStudy, Transaction, WorkerRecord


def stop_working(study: StoredStudy, worker_id: int) -> None:
    """End the turn of a worker who wants no further task, or will wait no longer for one."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.TASK:
            return
        latest = transaction.tasks.find_of_worker(worker_id)
        if latest is None:
            if worker.waiting_since is not None:
                end_turn(study, transaction, worker, has_worked=False)
        elif latest.is_submitted or latest.number > 1:
            end_lease(transaction, worker, "the worker stopped")
            end_turn(study, transaction, worker, has_worked=True)


def end_turn(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, has_worked: bool
) -> WorkerRecord:
    """Move a worker past the task stage, and return them as they are then."""
    changes: dict[str, object] = {"stage": Stage.EXIT, "seen_waiting_at": None}
    if not has_worked:
        changes |= {"outcome": Outcome.FULL, "turned_away_at": transaction.now}
        return transaction.workers.update(worker, **changes)
    if study.settings.survey and not worker.survey:
        changes["stage"] = Stage.SURVEY
    return transaction.workers.update(worker, outcome=Outcome.DONE, **changes)


def may_come_back(study: StoredStudy, worker: WorkerRecord) -> bool:
    """Return whether a worker at the exit can have another turn by asking for one."""
    if not _has_left_early(worker):
        return False
    with study.read() as transaction:
        return Prospects(study, transaction, worker).may_get_task()


def come_back(study: StoredStudy, worker_id: int) -> None:
    """Give another turn to a worker who declined, or left for want of a task, if there is work."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if _has_left_early(worker) and Prospects(study, transaction, worker).may_get_task():
            reopen_turn(transaction, worker)


def reopen_turn(transaction: Transaction, worker: WorkerRecord) -> WorkerRecord:
    """Take a worker whose turn has ended back to where it ended, and return them as they are."""
    stage = Stage.CONSENT
    if worker.outcome is Outcome.QUIZ_FAILED:
        stage = Stage.INSTRUCTIONS
    elif worker.outcome is Outcome.DONE or worker.waiting_since is not None:
        stage = Stage.TASK
    changes: dict[str, object] = {"stage": stage, "outcome": None, "waiting_since": None}
    if stage is Stage.INSTRUCTIONS:
        changes["n_quiz_tries"] = 0
    return transaction.workers.update(worker, **changes)


def _has_left_early(worker: WorkerRecord) -> bool:
    if worker.stage is not Stage.EXIT:
        return False
    if worker.outcome is Outcome.DONE:
        return worker.waiting_since is not None
    return worker.outcome in (Outcome.DECLINED, Outcome.FULL)

"""Ending a worker's turn, and giving them another."""

from dataclasses import dataclass

from crowdclean.core.states import Outcome, Stage, StudyState
from crowdclean.runner.leases import end_lease
from crowdclean.runner.scheduling import Prospects
from crowdclean.runner.together.dealing import RoundProspects
from crowdclean.storage import StoredStudy, Transaction, WorkerRecord


@dataclass(frozen=True)
class Ending:
    """How things stand for a worker whose turn has ended.

    Attributes:
        has_unsent_task: Whether they stopped in the middle of a task.
        may_come_back: Whether `come_back` would give them another turn.
        is_closed: Whether they were left without a task in a study that is closed.
    """

    has_unsent_task: bool = False
    may_come_back: bool = False
    is_closed: bool = False


def find_prospects(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, is_new: bool = False
) -> Prospects | RoundProspects:
    """Return what the study has for a worker. `is_new` says that they have had no task."""
    if study.settings.crowd.together:
        return RoundProspects(study, transaction, worker)
    return Prospects(study, transaction, worker, is_new=is_new)


def stop_working(study: StoredStudy, worker_id: int) -> None:
    """End the turn of a worker who has done a task and wants no more."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        latest = transaction.tasks.find_of_worker(worker_id)
        is_past_first_task = latest is not None and (latest.is_over or latest.number > 1)
        if worker.stage is Stage.TASK and is_past_first_task:
            end_lease(transaction, worker, "the worker stopped")
            has_worked = transaction.tasks.has_submitted(worker_id)
            end_turn(study, transaction, worker, has_worked=has_worked)


def leave_queue(study: StoredStudy, worker_id: int) -> None:
    """End the turn of a worker who will wait no longer."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is Stage.TASK and worker.waiting_since is not None:
            has_worked = transaction.tasks.has_submitted(worker_id)
            end_turn(study, transaction, worker, has_worked=has_worked)


def end_turn(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, has_worked: bool
) -> WorkerRecord:
    """Move a worker past the task stage, and return them as they are then."""
    changes: dict[str, object] = {"stage": Stage.EXIT, "seen_waiting_at": None}
    if not has_worked:
        changes |= {"outcome": Outcome.FULL, "turned_away_at": transaction.now}
        return transaction.workers.update(worker, **changes)
    questions = study.settings.list_questions("after")
    if questions and not any(question.key in worker.survey for question in questions):
        changes["stage"] = Stage.SURVEY
    return transaction.workers.update(worker, outcome=Outcome.DONE, **changes)


def describe_ending(study: StoredStudy, worker: WorkerRecord) -> Ending:
    """Return what a worker's last pages must know to say only what is true."""
    if _has_left_early(worker):
        with study.read() as transaction:
            may_come_back = find_prospects(study, transaction, worker).may_get_task()
        is_closed = transaction.state is StudyState.CLOSED
        return Ending(may_come_back=may_come_back, is_closed=is_closed)
    crowd = study.settings.crowd
    if worker.outcome is not Outcome.DONE or (crowd.tasks == 1 and not crowd.together):
        return Ending()
    with study.read() as transaction:
        latest = transaction.tasks.find_of_worker(worker.id)
        may_come_back = _has_paused_labelling(study, transaction, worker)
    has_unsent_task = latest is not None and not latest.is_over
    return Ending(has_unsent_task=has_unsent_task, may_come_back=may_come_back)


def come_back(study: StoredStudy, worker_id: int) -> None:
    """Give another turn to a worker who declined, or left for want of a task, if there is work."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if _has_left_early(worker):
            may_come_back = find_prospects(study, transaction, worker).may_get_task()
        else:
            may_come_back = _has_paused_labelling(study, transaction, worker)
        if may_come_back:
            reopen_turn(transaction, worker)


def _has_paused_labelling(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord
) -> bool:
    """One person may do a whole labelling, and so may stop on a page and go on there later."""
    if not study.settings.recorded.labelling or transaction.state is StudyState.CLOSED:
        return False
    latest = transaction.tasks.find_of_worker(worker.id)
    has_unsent_task = latest is not None and not latest.is_over
    return worker.outcome is Outcome.DONE and has_unsent_task and not worker.exclusion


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

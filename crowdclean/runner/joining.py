"""Letting an arrival in: as a new worker, or as one who began in another browser."""

import secrets
from dataclasses import replace

from crowdclean.core.errors import IdInUseError, NotFoundError
from crowdclean.core.states import Outcome, Stage, TaskState
from crowdclean.runner.turns import end_turn, find_prospects, reopen_turn
from crowdclean.storage import EventKind, StoredStudy, Transaction, WorkerRecord
from crowdclean.tasks import get_task_kind

READMISSION_DAYS = 3
_DAY_SECONDS = 24 * 60 * 60


def join(
    study: StoredStudy,
    participant: str | None = None,
    session: str | None = None,
    *,
    is_proven: bool = False,
) -> WorkerRecord:
    """Return the worker for an arrival who has no cookie. Joining takes no slot.

    If the participant has begun, and nothing shows that the arrival is the same person, the record
    has a new key and the arrival's session. These count only once they are given to `take_over`.

    Args:
        study: The study.
        participant: The arrival's id on the platform, or their name on the class list.
        session: A value from their link that only they know.
        is_proven: Whether the arrival is known to be this participant, whatever their session.

    Raises:
        IdInUseError: The participant has work in another browser, which their id does not open.
        NotFoundError: The study is a team's list, which has a way in of its own.
    """
    if study.settings.is_open_ended:
        raise NotFoundError(f"{study.name} is a word list. It opens only with its own link.")
    with study.write() as transaction:
        if participant and (known := transaction.workers.find_participant(participant)):
            if is_proven:
                return transaction.workers.update(known, session=session or known.session)
            return _rejoin(study, transaction, known, session)
        worker = transaction.workers.add(
            key=make_key(), participant=participant, session=session, joined_at=transaction.now
        )
        if not find_prospects(study, transaction, worker, is_new=True).may_get_task():
            return end_turn(study, transaction, worker, has_worked=False)
        return worker


def may_take_over(study: StoredStudy, worker: WorkerRecord) -> bool:
    """Return whether knowing the worker's id is enough to go on as them in another browser."""
    with study.read() as transaction:
        return _is_open(study, transaction, worker)


def take_over(study: StoredStudy, worker_id: int, key: str, session: str | None) -> WorkerRecord:
    """Move a worker to the browser that holds this key, and return them. Other keys stop working.

    Raises:
        IdInUseError: They have work in another browser, which their id does not open.
    """
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if secrets.compare_digest(worker.key, key):
            return worker
        _require_open(study, transaction, worker)
        session = session or worker.session
        return transaction.workers.update(worker, key=key, session=session, readmitted_until=None)


def readmit_worker(study: StoredStudy, worker_name: str) -> WorkerRecord:
    """Let a worker in again, whatever kept them out, and return them as they are then.

    For `READMISSION_DAYS`, their usual link lets them go on in one other browser. If their turn has
    ended and they have tasks left, they get another. An excluded worker only gets their last page.

    Args:
        study: The study.
        worker_name: A pseudonym or a participant's id.
    """
    with study.write() as transaction:
        worker = transaction.workers.get_named(worker_name)
        transaction.record(EventKind.READMITTED, worker.id)
        until = transaction.now + READMISSION_DAYS * _DAY_SECONDS
        worker = transaction.workers.update(worker, readmitted_until=until)
        if worker.exclusion:
            return worker
        latest = transaction.tasks.find_of_worker(worker.id)
        has_open_task = latest and latest.state is TaskState.EXPIRED and not latest.is_over
        if latest and has_open_task:
            transaction.tasks.update(latest, remark=None)  # A lease that was ended may come back.
        has_work_left = has_open_task or find_prospects(study, transaction, worker).may_get_task()
        if worker.outcome and (has_work_left or worker.outcome is not Outcome.DONE):
            return reopen_turn(transaction, worker)
        return worker


def _rejoin(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, session: str | None
) -> WorkerRecord:
    if session and secrets.compare_digest(session.encode(), (worker.session or "").encode()):
        return worker
    _require_open(study, transaction, worker)
    return replace(worker, key=make_key(), session=session)


def _require_open(study: StoredStudy, transaction: Transaction, worker: WorkerRecord) -> None:
    if not _is_open(study, transaction, worker):
        raise IdInUseError(f"The participant {worker.participant!r} has work in another browser.")


def _is_open(study: StoredStudy, transaction: Transaction, worker: WorkerRecord) -> bool:
    """An id is taken on trust from the first to use it, and so while there is no work to guard.

    A worker whose link has a session needs no such trust, once they have consented.
    """
    if worker.stage is Stage.CONSENT or transaction.now < (worker.readmitted_until or 0):
        return True
    if worker.session:
        return False
    latest = transaction.tasks.find_of_worker(worker.id)
    if latest is None:
        return True
    if latest.number > 1 or latest.has_sent(part=1):
        return False
    drafted = get_task_kind(study.settings).select_fields(latest.draft)
    return not any(any(values) for values in drafted.values())


def make_key() -> str:
    """Return a new random value for a worker's cookie to hold."""
    return secrets.token_urlsafe(16)

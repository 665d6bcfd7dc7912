"""Which round a study is in, and who is there."""

from collections.abc import Sequence
from dataclasses import dataclass

from crowdclean.core.errors import StudyError
from crowdclean.core.states import Stage, StudyState, TaskState
from crowdclean.runner.scheduling import is_in_queue
from crowdclean.runner.together.timer import read_timer
from crowdclean.storage import StoredStudy, Transaction, UnfinishedModel
from crowdclean.storage.slots import Seat


@dataclass(frozen=True)
class Round:
    """The round that is open or, if none is, the next.

    Attributes:
        number: Its number, from 1. Once all have ended, it is one more than there are rounds.
        models: Its models that take work. There are none unless it is open.
        unfinished: All the study's models that need work or training, or have failed.
    """

    number: int
    models: list[UnfinishedModel]
    unfinished: list[UnfinishedModel]

    @property
    def is_open(self) -> bool:
        """Whether it has tasks to give."""
        return bool(self.models)

    @property
    def has_failed(self) -> bool:
        """Whether a model that failed to train keeps the study from going on."""
        if self.is_open:
            return False
        return any(not model.is_ready and not model.is_collecting for model in self.unfinished)


@dataclass(frozen=True)
class RoundStatus:
    """A study's rounds at one moment. It is open, training, failed or finished, and only one.

    Attributes:
        state: Whether the study is running, paused or closed.
        number: The round that is open or comes next. Once all have ended, it is the last.
        n_rounds: How many rounds the study has.
        n_ended: How many of them have ended.
        is_open: Whether the round has tasks to give.
        is_training: Whether the models of the latest round are being trained.
        has_failed: Whether a model that failed to train holds the study up.
        is_finished: Whether every round has ended, and its models are trained.
        n_joined: The people who have ever joined.
        n_present: Those who have sent the open round's task, are at work, or are waiting.
        n_sent: Those who have sent the open round's task.
        deadline: When the timer ends the round, in seconds since the epoch, if it is running.
        left_seconds: The time on an open round's timer, whether that is running or not.
    """

    state: StudyState
    number: int
    n_rounds: int
    n_ended: int
    is_open: bool
    is_training: bool
    has_failed: bool
    is_finished: bool
    n_joined: int
    n_present: int
    n_sent: int
    deadline: float | None
    left_seconds: float | None


def require_together(study: StoredStudy) -> None:
    """Raise a `StudyError` unless everyone in the study works at once."""
    if not study.settings.crowd.together:
        raise StudyError(
            f"In {study.name}, each model goes on by itself once its slots are full. "
            "For rounds that you end, start a study with together = true under [crowd]."
        )


def find_round(study: StoredStudy, transaction: Transaction) -> Round:
    """Return the study's current round.

    A round opens once all its models exist, so that people can be dealt evenly over them. One in
    which no model has anything to ask is passed over.
    """
    unfinished = transaction.slots.list_unfinished()
    n_made = transaction.slots.count_models_by_round()
    n_rounds = study.settings.n_rounds
    for number in range(1, n_rounds + 1):
        if n_made.get(number, 0) < sum(arm.n_models[number] for arm in study.settings.arm):
            return Round(number, [], unfinished)
        models = [model for model in unfinished if model.round == number and model.is_collecting]
        if models:
            return Round(number, models, unfinished)
    return Round(n_rounds + 1, [], unfinished)


def describe_round(study: StoredStudy) -> RoundStatus:
    """Return the current round's number, counts and deadline.

    Raises:
        StudyError: The study does not have `together = true`.
    """
    require_together(study)
    with study.read() as transaction:
        return read_status(study, transaction)


def read_status(study: StoredStudy, transaction: Transaction) -> RoundStatus:
    """Return what `describe_round` does, within a transaction."""
    current = find_round(study, transaction)
    seats = [seat for seat in transaction.slots.list_seats() if seat.round == current.number]
    sent_ids = {seat.worker_id for seat in seats if seat.submitted_at is not None}
    working_ids = _select_working(seats, transaction.now)

    workers = transaction.workers.find()
    n_present = n_sent = 0
    for worker in workers:
        if worker.exclusion:
            continue
        is_active = worker.id in working_ids or is_in_queue(transaction, worker)
        n_present += worker.id in sent_ids or (worker.stage is Stage.TASK and is_active)
        n_sent += worker.id in sent_ids

    deadline = left_seconds = None
    if current.is_open and study.settings.crowd.round_minutes:
        timer = read_timer(study, transaction, current.number)
        left_seconds = timer.left_seconds
        if timer.is_started and transaction.state is StudyState.RUNNING:
            deadline = transaction.now + left_seconds

    is_finished = not current.unfinished
    return RoundStatus(
        state=transaction.state,
        number=min(current.number, study.settings.n_rounds),
        n_rounds=study.settings.n_rounds,
        n_ended=current.number - 1,
        is_open=current.is_open,
        is_training=not (current.is_open or current.has_failed or is_finished),
        has_failed=current.has_failed,
        is_finished=is_finished,
        n_joined=len(workers),
        n_present=n_present,
        n_sent=n_sent,
        deadline=deadline,
        left_seconds=left_seconds,
    )


def _select_working(seats: Sequence[Seat], now: float) -> set[int]:
    leased = [seat for seat in seats if seat.state == TaskState.LEASED]
    return {seat.worker_id for seat in leased if seat.expires_at > now}

"""A round's timer. It is worked out from the study's events, so every process agrees on it."""

from typing import NamedTuple

from crowdclean.core.states import StudyState
from crowdclean.storage import EventKind, StoredStudy, Transaction


class Timer(NamedTuple):
    """A round's timer at one moment.

    Attributes:
        is_started: Whether it has been started. It stands still while the study is not running.
        left_seconds: The time that is left on it, which is never below 0.
    """

    is_started: bool
    left_seconds: float


def read_timer(study: StoredStudy, transaction: Transaction, number: int) -> Timer:
    """Return the timer of the open round, which has this number."""
    is_started = False
    used_seconds = 0.0
    running_since = None
    for event in transaction.events.find():
        if event.kind is EventKind.STARTED_ROUND and event.details["round"] == number:
            is_started, running_since = True, event.happened_at
        elif event.kind is EventKind.STOPPED_TIMER and is_started:
            is_started, running_since, used_seconds = False, None, 0.0
        elif event.kind is EventKind.CHANGED_STATE and is_started:
            if running_since is not None:
                used_seconds += event.happened_at - running_since
            is_resumed = event.details["state"] == StudyState.RUNNING
            running_since = event.happened_at if is_resumed else None
    if running_since is not None:
        used_seconds += transaction.now - running_since
    allowed_seconds = 60 * (study.settings.crowd.round_minutes or 0)
    return Timer(is_started, max(0.0, allowed_seconds - used_seconds))


def start_timer(study: StoredStudy, transaction: Transaction, number: int) -> None:
    """Record that work on the open round of a running study has begun, unless that is known."""
    if not read_timer(study, transaction, number).is_started:
        transaction.record(EventKind.STARTED_ROUND, round=number)

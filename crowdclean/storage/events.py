"""The record of what the researcher did to a running study."""

from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any

from sqlalchemy import select

from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import events


class EventKind(StrEnum):
    """What the researcher did.

    Attributes:
        CHANGED_SETTING: Changed a setting. The details are its `key`, `old` and `new`.
        CHANGED_STATE: Paused, resumed or closed the study. The detail is the new `state`.
        FREED: Ended a worker's lease.
        READMITTED: Let a worker in again.
        EXCLUDED: Ruled out a worker's answers.
        RESTORED: Undid an exclusion.
        STARTED_ROUND: Work on a `round` began, and with it the timer, if there is one.
        STOPPED_TIMER: The time for a `round` ran out without any work, so it stayed open. With
            the detail `by_restart`, the server was started again instead.
        ENDED_ROUND: Ended a `round`. The detail `by_timer` says whether the timer did.
        ASKED_MODEL: Ran model workers. The details count calls, replies and what was given up.
    """

    CHANGED_SETTING = "changed a setting"
    CHANGED_STATE = "changed the state"
    FREED = "freed"
    READMITTED = "readmitted"
    EXCLUDED = "excluded"
    RESTORED = "restored"
    STARTED_ROUND = "started a round"
    STOPPED_TIMER = "stopped the timer"
    ENDED_ROUND = "ended a round"
    ASKED_MODEL = "asked a chat model"


@dataclass(frozen=True)
class Event:
    """One thing that the researcher did.

    Attributes:
        happened_at: When, in seconds.
        kind: What.
        worker_id: The worker whom it concerns, if any.
        details: Plain values that depend on the kind.
    """

    happened_at: float
    kind: EventKind
    worker_id: int | None
    details: dict[str, Any]


_SELECT = select(*(events.c[field.name] for field in fields(Event)))


class Events(Queries):
    """Queries about a study's events, which are never changed or deleted."""

    def add(self, event: Event) -> None:
        """Record an event."""
        self.insert(events, **vars(event))

    def find(self) -> list[Event]:
        """Return all events, oldest first."""
        rows = self.run(_SELECT.where(events.c.study_id == STUDY).order_by(events.c.id))
        found = []
        for happened_at, kind, worker_id, details in rows:
            found.append(Event(happened_at, EventKind(kind), worker_id, details))
        return found

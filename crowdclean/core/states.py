"""The states of a study, a model, a task and a worker."""

from enum import StrEnum


class StudyState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    CLOSED = "closed"


class ModelState(StrEnum):
    COLLECTING = "collecting"  # Its slots are not all filled with accepted work.
    READY = "ready"  # It waits to be grown.
    GROWN = "grown"
    FAILED = "failed"
    DISCARDED = "discarded"  # It rests on excluded work.


UNFINISHED = (ModelState.COLLECTING, ModelState.READY, ModelState.FAILED)


class TaskState(StrEnum):
    LEASED = "leased"
    EXPIRED = "expired"
    ACCEPTED = "accepted"
    LATE = "late"  # Stored and paid, but its slot had gone.
    FAILED_CHECK = "failed check"
    EXCLUDED = "excluded"


class Stage(StrEnum):
    """Where a worker stands on the path, in order."""

    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    QUIZ = "quiz"
    TASK = "task"
    SURVEY = "survey"
    EXIT = "exit"


class Outcome(StrEnum):
    DONE = "done"
    DECLINED = "declined"
    QUIZ_FAILED = "quiz_failed"
    FULL = "full"

"""The states of a study, a model, a task and a worker. The database stores their values."""

from enum import StrEnum


class StudyState(StrEnum):
    """Whether a study takes work.

    Attributes:
        RUNNING: It hands out tasks.
        PAUSED: It hands out no new task until the researcher resumes it.
        CLOSED: The researcher has ended it.
    """

    RUNNING = "running"
    PAUSED = "paused"
    CLOSED = "closed"


class ModelState(StrEnum):
    """How far a model has come.

    Attributes:
        COLLECTING: Some of its slots still lack accepted work or, with `together`, its round
            has not ended.
        READY: It has all its votes, and waits to be trained.
        GROWN: It is trained and scored.
        FAILED: Its training raised an error.
        DISCARDED: It rests on work that was excluded or displaced, so the results leave it out.
    """

    COLLECTING = "collecting"
    READY = "ready"
    GROWN = "grown"
    FAILED = "failed"
    DISCARDED = "discarded"


# A study is finished when no model is in one of these states.
UNFINISHED = (ModelState.COLLECTING, ModelState.READY, ModelState.FAILED)


class TaskState(StrEnum):
    """What has become of one worker's piece of work. Only accepted work is used.

    Attributes:
        LEASED: The worker holds a slot, and has not submitted yet.
        EXPIRED: The lease ended without a submission.
        ACCEPTED: The work fills its slot.
        LATE: The work came after its slot had gone. It is stored and paid for.
        FAILED_CHECK: The worker failed an attention check, or was too fast.
        EXCLUDED: The researcher has ruled out work that was accepted.
        DISPLACED: The work stood in for excluded work, and that exclusion was undone.
    """

    LEASED = "leased"
    EXPIRED = "expired"
    ACCEPTED = "accepted"
    LATE = "late"
    FAILED_CHECK = "failed check"
    EXCLUDED = "excluded"
    DISPLACED = "displaced"


class Stage(StrEnum):
    """The stages that a worker goes through, in order. A study need not have a quiz or survey."""

    CONSENT = "consent"
    OPENING_SURVEY = "opening_survey"
    INSTRUCTIONS = "instructions"
    QUIZ = "quiz"
    TASK = "task"
    SURVEY = "survey"
    EXIT = "exit"


class Outcome(StrEnum):
    """How a worker's visit ended: with work done, no consent, a failed quiz or no free slot."""

    DONE = "done"
    DECLINED = "declined"
    QUIZ_FAILED = "quiz_failed"
    FULL = "full"


class WaitReason(StrEnum):
    """Why a worker has to wait for a task.

    Attributes:
        PAUSED: The researcher has paused the study.
        TRAINING: A model is waiting to be trained, and its children will have tasks.
        TAKEN: Other people hold the slots that would suit the worker, or go before them.
        NEEDS_OTHERS: Their next task comes after one that other people must do.
        FAILED: The model on which their next task would build has failed to train.
        SENT: Everyone works at once, and they have sent their task of a round that is still open.
        READY: With `together`, the next round is open, and they have yet to start it.
    """

    PAUSED = "paused"
    TRAINING = "training"
    TAKEN = "taken"
    NEEDS_OTHERS = "needs_others"
    FAILED = "failed"
    SENT = "sent"
    READY = "ready"

"""What workers send, in one form for every kind of task."""

from typing import NamedTuple


class Answer(NamedTuple):
    """One answer of one worker.

    Attributes:
        question: What was asked, such as "mark" or "choice". Each task kind names its own.
        item: What it was asked about, such as a feature or a document's id. It is empty if the
            question is about the whole task.
        value: What the worker said: a mark, a model's name, a class or a number.
    """

    question: str
    item: str
    value: str | float


class Submission(NamedTuple):
    """All the answers that a worker sent for one task, in order of question and item."""

    task_id: int
    worker: str
    answers: tuple[Answer, ...]

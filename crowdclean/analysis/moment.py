"""All that can change in a study, read at once."""

from dataclasses import dataclass
from typing import Self

from crowdclean.core.states import StudyState
from crowdclean.storage import Event, ModelRecord, StoredStudy, TaskRecord, WorkerRecord


@dataclass(frozen=True)
class Moment:
    """A study as one transaction saw it.

    Everything else that analysis reads never changes: documents, task content, answers and
    trainings. So it can be read at any later time, by way of these records.

    Attributes:
        study: The stored study.
        state: Whether it was running, paused or closed.
        now: The time in seconds.
        models: All models, in the order of `Models.find`.
        tasks: All tasks, oldest first.
        workers: All workers, in order of arrival.
        events: What the researcher had done, oldest first.
    """

    study: StoredStudy
    state: StudyState
    now: float
    models: list[ModelRecord]
    tasks: list[TaskRecord]
    workers: list[WorkerRecord]
    events: list[Event]

    @classmethod
    def read(cls, study: StoredStudy) -> Self:
        """Return the study as it is now."""
        with study.read() as transaction:
            return cls(
                study=study,
                state=transaction.state,
                now=transaction.now,
                models=transaction.models.find(),
                tasks=transaction.tasks.find(),
                workers=transaction.workers.find(),
                events=transaction.events.find(),
            )

"""The people in a study. No address or browser detail is among their columns."""

from dataclasses import dataclass, field, fields, replace
from typing import Any

from sqlalchemy import Row, bindparam, func, select

from crowdclean.core.errors import NotFoundError
from crowdclean.core.states import Outcome, Stage
from crowdclean.storage.queries import STUDY, Queries
from crowdclean.storage.schema import workers


@dataclass(frozen=True)
class WorkerRecord:
    """One person in one study. Times are in seconds.

    Attributes:
        id: Their key in the database.
        number: Their position in the order of arrival, from 1.
        key: The random value that their cookie must hold.
        participant: Their id on the platform, or their name on the class list.
        session: A value from their link that only they know.
        stage: How far they have come.
        outcome: How their turn ended, once it has.
        n_quiz_tries: How often they have sent the quiz.
        survey: Their answer to each survey question.
        exclusion: Why the researcher excluded them, if that happened.
        joined_at: When they arrived.
        waiting_since: Since when they have been waiting for a slot, if they are.
        platform_status: Their latest status on Prolific.
        approved_at: When their pay or credit was approved.
    """

    id: int
    number: int
    key: str = field(repr=False)
    participant: str | None
    session: str | None = field(repr=False)
    stage: Stage
    outcome: Outcome | None
    n_quiz_tries: int
    survey: dict[str, str]
    exclusion: str | None
    joined_at: float
    waiting_since: float | None
    platform_status: str | None
    approved_at: float | None

    @property
    def name(self) -> str:
        """Their pseudonym."""
        return name_worker(self.number)


def name_worker(number: int) -> str:
    """Return the pseudonym under which a worker appears everywhere, such as "w0012"."""
    return f"w{number:04}"


_SELECT = select(*(workers.c[column.name] for column in fields(WorkerRecord))).where(
    workers.c.study_id == STUDY
)
_GET = _SELECT.where(workers.c.id == bindparam("worker"))
_BY_PARTICIPANT = _SELECT.where(workers.c.participant == bindparam("participant"))
_LAST_NUMBER = select(func.max(workers.c.number)).where(workers.c.study_id == STUDY)


def _make_record(row: Row[*tuple[Any, ...]]) -> WorkerRecord:
    values = row._asdict()
    values["stage"] = Stage(row.stage)
    if row.outcome:
        values["outcome"] = Outcome(row.outcome)
    return WorkerRecord(**values)


class Workers(Queries):
    """Queries about a study's workers."""

    def add(self, **values: Any) -> WorkerRecord:
        """Add a worker at the first stage, under the next number, and return them."""
        last_number = self.run(_LAST_NUMBER).scalar() or 0
        values |= {"stage": Stage.CONSENT, "n_quiz_tries": 0, "survey": {}}
        return self.get(self.insert(workers, number=last_number + 1, **values))

    def get(self, worker_id: int) -> WorkerRecord:
        """Return the worker with this id, or raise a `NotFoundError`."""
        row = self.run(_GET, worker=worker_id).first()
        if row is None:
            raise NotFoundError(f"This study has no worker with the id {worker_id}.")
        return _make_record(row)

    def find_participant(self, participant: str) -> WorkerRecord | None:
        """Return the worker with this platform id or listed name, if there is one."""
        row = self.run(_BY_PARTICIPANT, participant=participant).first()
        if row is None:
            return None
        return _make_record(row)

    def find(self) -> list[WorkerRecord]:
        """Return all workers in order of arrival."""
        return [_make_record(row) for row in self.run(_SELECT.order_by(workers.c.number))]

    def update(self, worker: WorkerRecord, **values: Any) -> WorkerRecord:
        """Set some of a worker's columns, and return the worker as they are then."""
        self.change(workers, worker.id, **values)
        return replace(worker, **values)

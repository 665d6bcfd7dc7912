"""The people in a study. No address or browser detail is among their columns."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from sqlalchemy import Executable, Row, bindparam, func, select, tuple_

from crowdclean.core.errors import NotFoundError, suggest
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
        waiting_since: Since when they have been waiting for a slot. It stays set if their turn
            ends in the queue.
        seen_waiting_at: When their waiting page last asked for a task, while they are in the queue.
        turned_away_at: When they last left because there was no task, even if they came back.
        readmitted_until: Until when their id alone lets them go on in another browser.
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
    seen_waiting_at: float | None
    turned_away_at: float | None
    readmitted_until: float | None
    platform_status: str | None
    approved_at: float | None

    @property
    def name(self) -> str:
        """Their pseudonym."""
        return name_worker(self.number)

    @property
    def may_be_assigned(self) -> bool:
        """Whether they are at the task stage, or have left only because there was no task."""
        return self.stage is Stage.TASK or self.outcome is Outcome.FULL


class QueuePlace(NamedTuple):
    """A place in the queue for slots.

    Attributes:
        waiting_since: When its worker began to wait. Earlier ones go first.
        number: Their number, which settles a tie.
        seen_since: Those who have not been seen since this time do not count.
    """

    waiting_since: float
    number: int
    seen_since: float


def name_worker(number: int) -> str:
    """Return the pseudonym under which a worker appears everywhere, such as "w0012"."""
    return f"w{number:04}"


_SELECT = select(*(workers.c[column.name] for column in fields(WorkerRecord))).where(
    workers.c.study_id == STUDY
)
_GET = _SELECT.where(workers.c.id == bindparam("worker"))
_BY_PARTICIPANT = _SELECT.where(workers.c.participant == bindparam("participant"))
_BY_NUMBER = _SELECT.where(workers.c.number == bindparam("number"))
_QUEUE_ORDER = (workers.c.waiting_since, workers.c.number)
_IS_AHEAD = (
    workers.c.seen_waiting_at >= bindparam("seen_since"),
    tuple_(*_QUEUE_ORDER) < tuple_(bindparam("waiting_since"), bindparam("number")),
)
_AHEAD = _SELECT.where(*_IS_AHEAD).order_by(*_QUEUE_ORDER)
_COUNT_AHEAD = select(func.count()).where(workers.c.study_id == STUDY, *_IS_AHEAD)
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
        return self._find_one(_BY_PARTICIPANT, participant=participant)

    def find_number(self, number: int) -> WorkerRecord | None:
        """Return the worker who has this position in the order of arrival, if there is one."""
        return self._find_one(_BY_NUMBER, number=number)

    def _find_one(self, statement: Executable, **values: Any) -> WorkerRecord | None:
        row = self.run(statement, **values).first()
        if row is None:
            return None
        return _make_record(row)

    def get_named(self, name: str) -> WorkerRecord:
        """Return the worker with this pseudonym or, failing that, with this participant id.

        Raises:
            NotFoundError: There is neither.
        """
        by_pseudonym = {worker.name: worker for worker in self.find()}
        worker = by_pseudonym.get(name) or self.find_participant(name)
        if worker is None:
            raise NotFoundError(f"This study has no worker {name!r}. {suggest(name, by_pseudonym)}")
        return worker

    def count_ahead(self, place: QueuePlace) -> int:
        """Return how many workers are waiting ahead of a place in the queue."""
        return int(self.run(_COUNT_AHEAD, **place._asdict()).scalar_one())

    def list_ahead(self, place: QueuePlace) -> list[WorkerRecord]:
        """Return the workers who are waiting ahead of a place in the queue, first come first."""
        return [_make_record(row) for row in self.run(_AHEAD, **place._asdict())]

    def find(self) -> list[WorkerRecord]:
        """Return all workers in order of arrival."""
        return [_make_record(row) for row in self.run(_SELECT.order_by(workers.c.number))]

    def update(self, worker: WorkerRecord, **values: Any) -> WorkerRecord:
        """Set some of a worker's columns, and return the worker as they are then."""
        self.change(workers, worker.id, **values)
        return replace(worker, **values)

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
        return name_worker(self.number)


def name_worker(number: int) -> str:
    """The pseudonym under which a worker appears everywhere."""
    return f"w{number:04}"


_SELECT = select(*(workers.c[each.name] for each in fields(WorkerRecord))).where(
    workers.c.study_id == STUDY
)
_GET = _SELECT.where(workers.c.id == bindparam("worker"))
_BY_PARTICIPANT = _SELECT.where(workers.c.participant == bindparam("participant"))
_LAST_NUMBER = select(func.max(workers.c.number)).where(workers.c.study_id == STUDY)


def _make_record(row: Row[*tuple[Any, ...]]) -> WorkerRecord:
    values = row._asdict()
    values.update(stage=Stage(row.stage), outcome=row.outcome and Outcome(row.outcome))
    return WorkerRecord(**values)


class Workers(Queries):
    def add(self, **values: Any) -> WorkerRecord:
        number = (self.run(_LAST_NUMBER).scalar() or 0) + 1
        return self.get(
            self.insert(
                workers, number=number, stage=Stage.CONSENT, n_quiz_tries=0, survey={}, **values
            )
        )

    def get(self, worker_id: int) -> WorkerRecord:
        if (row := self.run(_GET, worker=worker_id).first()) is None:
            raise NotFoundError(f"This study has no worker with the id {worker_id}.")
        return _make_record(row)

    def find_participant(self, participant: str) -> WorkerRecord | None:
        row = self.run(_BY_PARTICIPANT, participant=participant).first()
        return None if row is None else _make_record(row)

    def find(self) -> list[WorkerRecord]:
        return [_make_record(row) for row in self.run(_SELECT.order_by(workers.c.number))]

    def update(self, worker: WorkerRecord, **values: Any) -> WorkerRecord:
        self.change(workers, worker.id, **values)
        return replace(worker, **values)

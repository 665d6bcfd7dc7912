"""The trees of models, and what growing them gave."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from sqlalchemy import Row, bindparam, func, select

from crowdclean.core.states import ModelState
from crowdclean.core.values import Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import JobResult, ModelSummary, Sheet
from crowdclean.storage.queries import STUDY, Queries, from_json, to_json
from crowdclean.storage.schema import models, predictions

GOLD = ""  # The arm of a gold standard's model, whose path is the gold standard's name.


@dataclass(frozen=True)
class ModelRecord:
    """A node of an arm's tree. Its path is the child taken in each round, such as "3.1.2"; the root's is empty."""

    id: int
    arm: str
    path: str
    edition: int
    round: int
    parent_id: int | None
    state: ModelState
    version: int
    claimed_until: float
    error: str | None

    @property
    def name(self) -> str:
        return f"{self.arm or 'gold'}/{self.path or 0}" + (
            f"~{self.edition}" if self.edition else ""
        )

    @property
    def steps(self) -> tuple[int, ...]:
        return tuple(map(int, self.path.split("."))) if self.round else ()

    def descends_from(self, other: "ModelRecord") -> bool:
        """Whether `other` is on the way from the root to this model, or is this model."""
        return self.arm == other.arm and self.steps[: other.round] == other.steps


_SELECT = select(*(models.c[field.name] for field in fields(ModelRecord))).where(
    models.c.study_id == STUDY
)
_GET = _SELECT.where(models.c.id == bindparam("model"))
_IN_STATES = _SELECT.where(models.c.state.in_(bindparam("states", expanding=True)))


def _make_record(row: Row[*tuple[Any, ...]]) -> ModelRecord:
    values = row._asdict()
    values.update(state=ModelState(row.state))
    return ModelRecord(**values)


class Models(Queries):
    def add(
        self, arm: str, path: str, state: ModelState, parent: ModelRecord | None, sheet: Sheet
    ) -> int:
        same_path = select(func.count()).where(
            models.c.study_id == STUDY, models.c.arm == arm, models.c.path == path
        )
        return self.insert(
            models,
            arm=arm,
            path=path,
            edition=self.run(same_path).scalar_one(),
            round=parent.round + 1 if parent else 0,
            parent_id=parent and parent.id,
            state=state,
            version=0,
            claimed_until=0,
            sheet=to_json(sheet),
        )

    def get(self, model_id: int) -> ModelRecord:
        return _make_record(self.run(_GET, model=model_id).one())

    def find(self, *states: ModelState) -> list[ModelRecord]:
        """The models in these states, or all; by round and then path, however they were created."""
        found = map(_make_record, self.run(_IN_STATES, states=states or list(ModelState)))
        return sorted(
            found,
            key=lambda model: (model.round, model.steps, model.arm, model.path, model.edition),
        )

    def update(self, model_id: int, **values: Any) -> None:
        self.change(models, model_id, **values)

    def save_result(self, model_id: int, result: JobResult, basis: Sequence[int]) -> None:
        results = {
            "scores": result.scores,
            "judgements": to_json(result.judgements),
            "portrait": to_json(result.portrait),
        }
        self.update(model_id, state=ModelState.GROWN, error=None, basis=list(basis), **results)
        self.connection.execute(predictions.delete().where(predictions.c.model_id == model_id))
        for split, probabilities in result.probabilities.items():
            row = {
                "model_id": model_id,
                "split": split,
                "probabilities": probabilities.astype("<f8").tobytes(),
            }
            self.connection.execute(predictions.insert(), row)

    def read_sheet(self, model_id: int) -> Sheet:
        sheet: Sheet = from_json(Sheet, self._read("sheet", [model_id])[model_id])
        return sheet

    def read_scores(self, ids: Collection[int]) -> dict[int, Scores]:
        return self._read("scores", ids)

    def read_bases(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._read("basis", ids)

    def read_judgements(self, ids: Collection[int]) -> dict[int, Decisions]:
        return {
            key: from_json(Decisions, value)
            for key, value in self._read("judgements", ids).items()
            if value
        }

    def read_portraits(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        return {
            key: from_json(ModelSummary, value)
            for key, value in self._read("portrait", ids).items()
            if value
        }

    def read_probabilities(
        self, ids: Collection[int], split: str, n_classes: int
    ) -> dict[int, Array]:
        query = select(predictions.c.model_id, predictions.c.probabilities).where(
            predictions.c.split == split
        )
        rows = self.run(query.where(predictions.c.model_id.in_(_spell_out(ids))))
        return {key: np.frombuffer(value, "<f8").reshape(-1, n_classes) for key, value in rows}

    def _read(self, column: str, ids: Collection[int]) -> dict[int, Any]:
        return {
            row[0]: row[1]
            for row in self.run(
                select(models.c.id, models.c[column]).where(models.c.id.in_(_spell_out(ids)))
            )
        }


def _spell_out(ids: Collection[int]) -> Any:
    """Ids written into the statement, since a large study has more than a database takes as parameters."""
    return bindparam("ids", list(ids), expanding=True, literal_execute=True)

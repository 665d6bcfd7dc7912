"""The trees of models, and what growing them gave."""

from collections.abc import Collection
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
from sqlalchemy import Row, bindparam, func, select

from crowdclean.core.states import ModelState
from crowdclean.core.values import Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.summary import ModelSummary
from crowdclean.storage.model_records import ArmModel, GoldModel, ModelRecord
from crowdclean.storage.queries import STUDY, Queries, from_json, to_json
from crowdclean.storage.schema import models, predictions
from crowdclean.tasks.content import TaskContent

ContentT = TypeVar("ContentT", bound=TaskContent)

_COLUMNS = [models.c[field.name] for field in fields(ArmModel)]
_SELECT = select(*_COLUMNS, models.c.gold).where(models.c.study_id == STUDY)
_GET = _SELECT.where(models.c.id == bindparam("model"))
_IN_STATES = _SELECT.where(models.c.state.in_(bindparam("states", expanding=True)))


def _make_record(row: Row[*tuple[Any, ...]]) -> ModelRecord:
    values = row._asdict()
    values["state"] = ModelState(row.state)
    record_type = ArmModel if row.gold is None else GoldModel
    return record_type(**{field.name: values[field.name] for field in fields(record_type)})


def _rank(model: ModelRecord) -> tuple[int, tuple[int, ...], str, str, int]:
    if isinstance(model, GoldModel):
        return 0, (), "", model.gold, 0
    return model.round, model.steps, model.arm, "", model.edition


class Models(Queries):
    def add_gold(self, name: str) -> None:
        """Queue the model of a gold standard."""
        self._add(gold=name, edition=0, round=0, state=ModelState.READY)

    def add_root(self, arm: str) -> None:
        """Queue an arm's model of round 0."""
        self._add(arm=arm, path="", edition=0, round=0, state=ModelState.READY)

    def add_child(
        self, parent: ArmModel, number: int, state: ModelState, content: TaskContent
    ) -> int:
        """Add the parent's child with this number, counted from 1, and return its id."""
        path = f"{parent.path}.{number}".lstrip(".")
        same_path = select(func.count()).where(
            models.c.study_id == STUDY, models.c.arm == parent.arm, models.c.path == path
        )
        return self._add(
            arm=parent.arm,
            path=path,
            edition=self.run(same_path).scalar_one(),
            round=parent.round + 1,
            parent_id=parent.id,
            state=state,
            content=to_json(content),
        )

    def _add(self, **values: Any) -> int:
        return self.insert(models, version=0, claimed_until=0, **values)

    def get_in_arm(self, model_id: int) -> ArmModel:
        """Return a model that is known to be of an arm, such as a task's or a parent."""
        model = self.get(model_id)
        assert isinstance(model, ArmModel)
        return model

    def get(self, model_id: int) -> ModelRecord:
        return _make_record(self.run(_GET, model=model_id).one())

    def find(self, *states: ModelState) -> list[ModelRecord]:
        """The models in these states, or all; by round and then path, however they were created."""
        found = map(_make_record, self.run(_IN_STATES, states=states or list(ModelState)))
        return sorted(found, key=_rank)

    def update(self, model_id: int, **values: Any) -> None:
        self.change(models, model_id, **values)

    def save_result(self, model_id: int, result: JobResult) -> None:
        results = {
            "scores": result.scores,
            "decisions": to_json(result.decisions),
            "summary": to_json(result.summary),
        }
        self.update(
            model_id, state=ModelState.GROWN, error=None, basis=list(result.basis), **results
        )
        self.connection.execute(predictions.delete().where(predictions.c.model_id == model_id))
        for split, probabilities in result.probabilities.items():
            row = {
                "model_id": model_id,
                "split": split,
                "probabilities": probabilities.astype("<f8").tobytes(),
            }
            self.connection.execute(predictions.insert(), row)

    def read_content(self, model_id: int, content_type: type[ContentT]) -> ContentT:
        """Return what a model's workers are shown."""
        content: ContentT = from_json(content_type, self._read("content", [model_id])[model_id])
        return content

    def read_scores(self, ids: Collection[int]) -> dict[int, Scores]:
        return self._read("scores", ids)

    def read_bases(self, ids: Collection[int]) -> dict[int, list[int]]:
        return self._read("basis", ids)

    def read_decisions(self, ids: Collection[int]) -> dict[int, Decisions]:
        return {
            key: from_json(Decisions, value)
            for key, value in self._read("decisions", ids).items()
            if value
        }

    def read_summaries(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        return {
            key: from_json(ModelSummary, value)
            for key, value in self._read("summary", ids).items()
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

"""The arms' trees of models, the gold standards and the baselines, with what training them gave."""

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
from crowdclean.storage.model_records import ArmModel, BaselineModel, GoldModel, ModelRecord
from crowdclean.storage.queries import STUDY, Queries, from_json, to_json
from crowdclean.storage.schema import models, predictions
from crowdclean.tasks.content import TaskContent

ContentT = TypeVar("ContentT", bound=TaskContent)

_DOUBLES = "<f8"  # Little-endian, so that a database can move between machines.
_COLUMNS = [models.c[field.name] for field in fields(ArmModel)]
_SELECT = select(*_COLUMNS, models.c.gold, models.c.baseline).where(models.c.study_id == STUDY)
_GET = _SELECT.where(models.c.id == bindparam("model"))
_IN_STATES = _SELECT.where(models.c.state.in_(bindparam("states", expanding=True)))


def _make_record(row: Row[*tuple[Any, ...]]) -> ModelRecord:
    values = row._asdict()
    values["state"] = ModelState(row.state)
    record_type: type[ModelRecord] = ArmModel
    if row.gold is not None:
        record_type = GoldModel
    elif row.baseline is not None:
        record_type = BaselineModel
    return record_type(**{field.name: values[field.name] for field in fields(record_type)})


def _rank(model: ModelRecord) -> tuple[int, tuple[int, ...], str, str, int]:
    if isinstance(model, ArmModel):
        return model.round, model.steps, model.arm, "", model.edition
    return 0, (), "", model.name, 0


class Models(Queries):
    """Queries about a study's models."""

    def add_gold(self, name: str) -> None:
        """Queue the model of a gold standard."""
        self._add(gold=name, edition=0, round=0, state=ModelState.READY)

    def add_baseline(self, name: str) -> None:
        """Queue the model of a baseline."""
        self._add(baseline=name, edition=0, round=0, state=ModelState.READY)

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
        """Return the model with this id."""
        return _make_record(self.run(_GET, model=model_id).one())

    def find(self, *states: ModelState) -> list[ModelRecord]:
        """Return the models in these states, or all of them.

        The baselines and gold standards come first, and then the arms' models by round and path.
        The order does not depend on when they were created.
        """
        rows = self.run(_IN_STATES, states=states or list(ModelState))
        return sorted(map(_make_record, rows), key=_rank)

    def update(self, model_id: int, **values: Any) -> None:
        """Set some of a model's columns."""
        self.change(models, model_id, **values)

    def save_result(self, model_id: int, result: JobResult) -> None:
        """Store what training a model gave, in place of any earlier result."""
        self.update(
            model_id,
            state=ModelState.GROWN,
            error=None,
            scores=result.scores,
            decisions=to_json(result.decisions),
            summary=to_json(result.summary),
            basis=list(result.basis),
        )
        self.connection.execute(predictions.delete().where(predictions.c.model_id == model_id))
        for split, probabilities in result.probabilities.items():
            packed = probabilities.astype(_DOUBLES).tobytes()
            row = {"model_id": model_id, "split": split, "probabilities": packed}
            self.connection.execute(predictions.insert(), row)

    def read_content(self, model_id: int, content_type: type[ContentT]) -> ContentT:
        """Return what a model's workers are shown."""
        return from_json(content_type, self._read("content", [model_id])[model_id])

    def read_scores(self, ids: Collection[int]) -> dict[int, Scores]:
        """Return the scores of those of these models that have been trained, by id."""
        return self._read("scores", ids)

    def read_bases(self, ids: Collection[int]) -> dict[int, list[int]]:
        """Return, for each model, the tasks from which its workers' reliability was learnt."""
        return self._read("basis", ids)

    def read_decisions(self, ids: Collection[int]) -> dict[int, Decisions]:
        """Return the decisions of those of these models that have been trained, by id."""
        stored = self._read("decisions", ids)
        return {model_id: from_json(Decisions, value) for model_id, value in stored.items()}

    def read_summaries(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        """Return the summaries of those of these models that have one, by id."""
        stored = self._read("summary", ids)
        return {model_id: from_json(ModelSummary, value) for model_id, value in stored.items()}

    def read_probabilities(
        self, ids: Collection[int], split: str, n_classes: int
    ) -> dict[int, Array]:
        """Return these models' probabilities on a split, by id: documents by classes."""
        query = (
            select(predictions.c.model_id, predictions.c.probabilities)
            .where(predictions.c.split == split)
            .where(predictions.c.model_id.in_(_spell_out(ids)))
        )
        probabilities = {}
        for model_id, packed in self.run(query):
            probabilities[model_id] = np.frombuffer(packed, _DOUBLES).reshape(-1, n_classes)
        return probabilities

    def _read(self, column: str, ids: Collection[int]) -> dict[int, Any]:
        query = select(models.c.id, models.c[column]).where(models.c.id.in_(_spell_out(ids)))
        return {model_id: value for model_id, value in self.run(query) if value is not None}


def _spell_out(ids: Collection[int]) -> Any:
    """Write the ids into the statement. A large study has more than fit as parameters."""
    return bindparam("ids", list(ids), expanding=True, literal_execute=True)

"""What went into training each model, and what came out.

A training is never changed or deleted. A model that is trained again gets another one.
"""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from sqlalchemy import bindparam, select

from crowdclean.core.values import Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.summary import ModelSummary
from crowdclean.storage.queries import Queries, from_json, to_json
from crowdclean.storage.schema import probabilities, trainings

# The id of one training for each of some models, by the model's id.
TrainingIds: TypeAlias = Mapping[int, int]

_DOUBLES = "<f8"  # Little-endian, so that a database can move between machines.


class Training(NamedTuple):
    """What a model was trained on, once.

    Attributes:
        id: Its key in the database.
        model_id: The model that was trained.
        parent_id: The training whose decisions it inherited, if the model has a parent.
        task_ids: The tasks of the model's own workers, in order.
        basis: The tasks from which the workers' reliability was learnt, in order.
    """

    id: int
    model_id: int
    parent_id: int | None
    task_ids: list[int]
    basis: list[int]

    def narrow_basis(self, used_ids: Container[int]) -> list[int]:
        """Return the part of the basis that is still in use."""
        return [task_id for task_id in self.basis if task_id in used_ids]


def find_first_training(earlier: Iterable[Training], task_ids: Sequence[int]) -> Training | None:
    """Return the first of a model's trainings on exactly these tasks of its own, if it has one.

    Only that training makes children, and its basis bounds the basis of the later ones.
    """
    for training in earlier:
        if training.task_ids == task_ids:
            return training
    return None


class Trainings(Queries):
    """Queries about trainings. Whatever is read comes back by the id of the model."""

    def add(
        self, model_id: int, parent_id: int | None, task_ids: list[int], result: JobResult
    ) -> int:
        """Store a training, and return its id."""
        values = {
            "model_id": model_id,
            "parent_id": parent_id,
            "task_ids": task_ids,
            "basis": list(result.basis),
            "scores": result.scores,
            "decisions": to_json(result.decisions),
            "summary": to_json(result.summary),
        }
        added = self.connection.execute(trainings.insert().returning(trainings.c.id), values)
        training_id: int = added.scalar_one()
        for split, found in result.probabilities.items():
            self.add_probabilities(training_id, split, found)
        return training_id

    def add_probabilities(self, training_id: int, split: str, found: Array) -> None:
        """Store a training's probabilities on a split: documents by classes."""
        packed = found.astype(_DOUBLES).tobytes()
        row = {"training_id": training_id, "split": split, "packed": packed}
        self.connection.execute(probabilities.insert(), row)

    def find(self, model_ids: Collection[int]) -> dict[int, list[Training]]:
        """Return all trainings of these models, oldest first. An untrained model has none."""
        query = (
            select(*(trainings.c[name] for name in Training._fields))
            .where(trainings.c.model_id.in_(spell_out(model_ids)))
            .order_by(trainings.c.id)
        )
        by_model = defaultdict(list)
        for row in self.run(query):
            by_model[row.model_id].append(Training._make(row))
        return by_model

    def read_scores(self, ids: TrainingIds) -> dict[int, Scores]:
        """Return the scores of these trainings."""
        return self._read("scores", ids)

    def read_decisions(self, ids: TrainingIds) -> dict[int, Decisions]:
        """Return the decisions of these trainings."""
        stored = self._read("decisions", ids)
        return {model_id: from_json(Decisions, value) for model_id, value in stored.items()}

    def read_summaries(self, ids: TrainingIds) -> dict[int, ModelSummary]:
        """Return the summaries of those of these trainings that have one."""
        stored = self._read("summary", ids)
        return {model_id: from_json(ModelSummary, value) for model_id, value in stored.items()}

    def read_probabilities(self, ids: TrainingIds, split: str, n_classes: int) -> dict[int, Array]:
        """Return these trainings' probabilities on a split: documents by classes."""
        query = (
            select(trainings.c.model_id, probabilities.c.packed)
            .join_from(probabilities, trainings)
            .where(probabilities.c.split == split, trainings.c.id.in_(spell_out(ids.values())))
        )
        found = {}
        for model_id, packed in self.run(query):
            found[model_id] = np.frombuffer(packed, _DOUBLES).reshape(-1, n_classes)
        return found

    def _read(self, column: str, ids: TrainingIds) -> dict[int, Any]:
        query = select(trainings.c.id, trainings.c[column])
        rows = self.run(query.where(trainings.c.id.in_(spell_out(ids.values()))))
        stored = dict(rows.all())
        found = {}
        for model_id, training_id in ids.items():
            if stored[training_id] is not None:
                found[model_id] = stored[training_id]
        return found


def spell_out(ids: Iterable[int]) -> Any:
    """Write the ids into the statement. A large study has more than fit as parameters."""
    return bindparam("ids", list(ids), expanding=True, literal_execute=True)

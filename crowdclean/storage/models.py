"""The arms' trees of models, the gold standards and the baselines."""

from collections.abc import Collection
from dataclasses import fields
from functools import cached_property
from typing import Any, TypeVar

from sqlalchemy import Row, bindparam, exists, func, select

from crowdclean.core.states import ModelState, TaskState
from crowdclean.core.votes import Decisions
from crowdclean.rounds.job import JobResult
from crowdclean.storage.model_records import ArmModel, BaselineModel, GoldModel, ModelRecord
from crowdclean.storage.queries import STUDY, Queries, from_json, to_json
from crowdclean.storage.schema import models, tasks
from crowdclean.storage.trainings import Trainings, spell_out
from crowdclean.tasks.content import TaskContent

ContentT = TypeVar("ContentT", bound=TaskContent)

_COLUMNS = [models.c[field.name] for field in fields(ArmModel)]
_SELECT = select(*_COLUMNS, models.c.gold, models.c.baseline).where(models.c.study_id == STUDY)
_GET = _SELECT.where(models.c.id == bindparam("model"))
_IN_STATES = _SELECT.where(models.c.state.in_(bindparam("states", expanding=True)))
_PARENTS = models.alias("parents")
_TRAINABLE = _SELECT.where(
    models.c.state == ModelState.READY,
    ~exists().where(_PARENTS.c.id == models.c.parent_id, _PARENTS.c.state != ModelState.GROWN),
)
_ACCEPTED_TASKS = (
    select(tasks.c.id)
    .where(tasks.c.model_id == bindparam("model"), tasks.c.state == TaskState.ACCEPTED)
    .order_by(tasks.c.id)
)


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

    @cached_property
    def trainings(self) -> Trainings:
        """Queries about what training them gave."""
        return Trainings(self.connection, self.study_id)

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
        self,
        parent: ArmModel,
        number: int,
        state: ModelState,
        content: TaskContent,
        *,
        round: int | None = None,
    ) -> int:
        """Add the parent's child with this number, counted from 1, and return its id.

        Its `round` is by default the one after its parent's.
        """
        path = f"{parent.path}.{number}".lstrip(".")
        same_path = select(func.count()).where(
            models.c.study_id == STUDY, models.c.arm == parent.arm, models.c.path == path
        )
        return self._add(
            arm=parent.arm,
            path=path,
            edition=self.run(same_path).scalar_one(),
            round=round or parent.round + 1,
            parent_id=parent.id,
            shown_training_id=self.get(parent.id).training_id,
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

    def find_trainable(self) -> list[ModelRecord]:
        """Return the models that wait to be trained, except those whose parent must go first."""
        return sorted(map(_make_record, self.run(_TRAINABLE)), key=_rank)

    def update(self, model_id: int, **values: Any) -> None:
        """Set some of a model's columns."""
        self.change(models, model_id, **values)

    def save_result(self, model_id: int, result: JobResult) -> None:
        """Store what training a model on its accepted work gave, and put that in force."""
        model = self.get(model_id)
        inherited_id = None
        if isinstance(model, ArmModel) and model.parent_id is not None:
            inherited_id = self.get(model.parent_id).training_id
        task_ids = list(self.run(_ACCEPTED_TASKS, model=model_id).scalars())
        training_id = self.trainings.add(model_id, inherited_id, task_ids, result)
        self.update(model_id, state=ModelState.GROWN, error=None, training_id=training_id)

    def read_content(self, model_id: int, content_type: type[ContentT]) -> ContentT:
        """Return what a model's workers are shown."""
        return from_json(content_type, self._read("content", [model_id])[model_id])

    def read_stored_contents(self, ids: Collection[int]) -> dict[int, Any]:
        """Return the task content of those of these models that have some, as plain values."""
        return dict(sorted(self._read("content", ids).items()))

    def select_without_questions(self, ids: Collection[int]) -> set[int]:
        """Return the ids of those of these models whose task content is empty."""
        contents = self._read("content", ids)
        return {model_id for model_id in contents if not contents[model_id]["explanations"]}

    def read_decisions(self, ids: Collection[int]) -> dict[int, Decisions]:
        """Return the decisions of those of these models that have been trained, by id."""
        return self.trainings.read_decisions(self._read("training_id", ids))

    def _read(self, column: str, ids: Collection[int]) -> dict[int, Any]:
        query = select(models.c.id, models.c[column]).where(models.c.id.in_(spell_out(ids)))
        return {model_id: value for model_id, value in self.run(query) if value is not None}

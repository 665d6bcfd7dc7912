"""All that an exclusion depends on or changes, as plain values."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from crowdclean.core.states import ModelState, StudyState, TaskState
from crowdclean.settings import Settings
from crowdclean.storage import (
    ArmModel,
    EventKind,
    StoredStudy,
    TaskRecord,
    Transaction,
    WorkerRecord,
)
from crowdclean.storage.trainings import Training


@dataclass(frozen=True)
class Ledger:
    """A study's models, tasks and workers, as they are or as they would be.

    Attributes:
        settings: The study's settings.
        has_people: Whether its workers are people, who alone are paid.
        state: Whether it is running, paused or closed.
        now: The time in seconds.
        models: The arms' models by id, each after its parent.
        tasks: All tasks, oldest first.
        workers: All workers, by id.
        trainings: Each model's trainings by its id, oldest first.
        without_questions: The ids of the models that have nothing to ask, and so no slots.
        given_up: For each exclusion that can be undone, by its worker's id, the ids of the tasks
            that nobody is to do again.
    """

    settings: Settings
    has_people: bool
    state: StudyState
    now: float
    models: dict[int, ArmModel]
    tasks: list[TaskRecord]
    workers: dict[int, WorkerRecord]
    trainings: dict[int, list[Training]]
    without_questions: set[int]
    given_up: dict[int, list[int]]

    @cached_property
    def tasks_by_model(self) -> dict[int, list[TaskRecord]]:
        """Each model's tasks by its id, oldest first."""
        by_model = defaultdict(list)
        for task in self.tasks:
            by_model[task.model_id].append(task)
        return by_model

    @cached_property
    def used_ids(self) -> set[int]:
        """The ids of the accepted tasks of models that have not been discarded."""
        used = set()
        for model in self.list_standing():
            used.update(self.list_task_ids(model, TaskState.ACCEPTED))
        return used

    def list_standing(self) -> list[ArmModel]:
        """Return the models that have not been discarded."""
        return [model for model in self.models.values() if model.state is not ModelState.DISCARDED]

    def list_task_ids(self, model: ArmModel, *states: TaskState) -> list[int]:
        """Return the ids of the model's tasks that are in these states, in order."""
        return [task.id for task in self.tasks_by_model[model.id] if task.state in states]

    def count_slots(self, model: ArmModel) -> int:
        """Return how many accepted tasks the model needs or, with `together`, may get."""
        if model.round == 0 or model.id in self.without_questions:
            return 0
        if self.settings.crowd.together:
            return len(self.tasks_by_model[model.id])
        arm = self.settings.get_arm(model.arm)
        if arm.pools_answers:
            return arm.workers
        # That is one, except in a trust arm that release 0.1.0 began: its workers share models.
        return arm.n_slots // self._n_models[model.arm, model.round]

    def lacks_work(self, model: ArmModel) -> bool:
        """Return whether the model must wait for workers. With `together`, only a round does."""
        if self.settings.crowd.together:
            return model.state is ModelState.COLLECTING
        return len(self.list_task_ids(model, TaskState.ACCEPTED)) < self.count_slots(model)

    @cached_property
    def _n_models(self) -> Counter[tuple[str, int]]:
        return Counter((model.arm, model.round) for model in self.models.values())


def read_ledger(study: StoredStudy, transaction: Transaction) -> Ledger:
    """Return the study's ledger as it is."""
    models = {model.id: model for model in transaction.models.find() if isinstance(model, ArmModel)}
    tasks = transaction.tasks.find()
    may_be_empty = {model.id for model in models.values() if _may_lack_questions(model)}
    may_be_empty -= {task.model_id for task in tasks}
    return Ledger(
        settings=study.settings,
        has_people=not study.simulated,
        state=transaction.state,
        now=transaction.now,
        models=models,
        tasks=tasks,
        workers={worker.id: worker for worker in transaction.workers.find()},
        trainings=transaction.models.trainings.find(models),
        without_questions=transaction.models.select_without_questions(may_be_empty),
        given_up=_read_given_up(transaction),
    )


def _may_lack_questions(model: ArmModel) -> bool:
    return model.round > 0 and model.state is not ModelState.COLLECTING


def _read_given_up(transaction: Transaction) -> dict[int, list[int]]:
    given_up = {}
    for event in transaction.events.find():
        if event.worker_id is None:
            continue
        if event.kind is EventKind.EXCLUDED:
            given_up[event.worker_id] = event.details["given_up"]
        elif event.kind is EventKind.RESTORED:
            del given_up[event.worker_id]
    return given_up


def write_changes(transaction: Transaction, before: Ledger, after: Ledger) -> None:
    """Store the models, tasks and slots in which the second ledger differs from the first."""
    refilled = set()
    for old_task, task in zip(before.tasks, after.tasks, strict=True):
        if task != old_task:
            transaction.tasks.update(task, state=task.state, remark=task.remark)
            refilled.add(task.model_id)
    for model in after.models.values():
        old_model = before.models[model.id]
        # A model that waits may be in a trainer's hands, with answers that no longer hold.
        if model != old_model or (model.round > 0 and model.state is ModelState.READY):
            _write_model(transaction, model)
        if model.id in refilled or model.state is not old_model.state:
            _write_slots(transaction, after, model)


def _write_model(transaction: Transaction, model: ArmModel) -> None:
    transaction.models.update(
        model.id,
        state=model.state,
        training_id=model.training_id,
        error=model.error,
        version=model.version + 1,
        claimed_until=0,
    )


def _write_slots(transaction: Transaction, ledger: Ledger, model: ArmModel) -> None:
    transaction.slots.remove(model.id)
    n_slots = ledger.count_slots(model)
    if model.state is ModelState.DISCARDED or not n_slots:
        return
    transaction.slots.add(model.id, n_slots)
    for task_id in ledger.list_task_ids(model, TaskState.ACCEPTED, TaskState.LEASED):
        was_free = transaction.slots.take(model.id, task_id)
        assert was_free

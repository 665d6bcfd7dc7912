"""What excluding a worker, or undoing that, costs a study."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crowdclean.core.names import join_with_and
from crowdclean.core.states import ModelState, StudyState, TaskState
from crowdclean.runner.ledger import Ledger
from crowdclean.storage.trainings import find_first_training
from crowdclean.tasks import get_task_kind

_N_NAMED = 6  # The most models that a sentence names.


@dataclass(frozen=True)
class Cost:
    """The difference that an exclusion, or its undoing, makes. Models are given by name.

    Attributes:
        worker: The worker's pseudonym.
        is_repeat: Whether they are excluded, or not excluded, already. Nothing changes then.
        n_tasks_before: The tasks that are in use before.
        n_tasks_lost: Those of them that are not in use afterwards.
        n_tasks_regained: The tasks that come back into use.
        n_tasks_needed: How many more tasks people must do to finish the study.
        n_leases_ended: The tasks under way that lose their slots.
        lost_models: The trained models that leave the curves.
        regained_models: The models that come back as they were once trained.
        retrained_models: The models that have all their votes, but must be trained on them.
        has_one_task_each: Whether a person does only one task.
        is_closed: Whether the study turns arrivals away.
        is_paid: Whether its workers get money or credit.
        fills_slots: Whether people are recruited for the slots that come free. Nobody is for a
            simulation, a list, or rounds that everybody does at once.
    """

    worker: str
    is_repeat: bool
    n_tasks_before: int
    n_tasks_lost: int
    n_tasks_regained: int
    n_tasks_needed: int
    n_leases_ended: int
    lost_models: tuple[str, ...]
    regained_models: tuple[str, ...]
    retrained_models: tuple[str, ...]
    has_one_task_each: bool
    is_closed: bool
    is_paid: bool
    fills_slots: bool

    @property
    def n_tasks_after(self) -> int:
        """The tasks that are in use afterwards."""
        return self.n_tasks_before - self.n_tasks_lost + self.n_tasks_regained

    @property
    def digest(self) -> str:
        """A short text that differs if the cost does, by which a researcher agrees to it."""
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    def describe(self) -> list[str]:
        """Return the cost in sentences, which suit both the question and the report."""
        return [*self._describe_models(), *self._describe_tasks(), *self._describe_need()]

    def _describe_tasks(self) -> Iterator[str]:
        yield f"Tasks in use: {self.n_tasks_before} before, {self.n_tasks_after} after."
        if self.n_tasks_lost and self.n_tasks_regained:
            yield f"Tasks that come back into use: {self.n_tasks_regained}."
            yield f"Tasks that go out of use: {self.n_tasks_lost}."
        if self.n_leases_ended:
            yield f"Tasks under way that lose their slots: {self.n_leases_ended}."
        if self.n_tasks_lost or self.n_leases_ended:
            pay = ", and its workers are owed as before" if self.is_paid else ""
            yield f"All work that is sent stays stored{pay}."

    def _describe_models(self) -> Iterator[str]:
        if self.lost_models:
            yield _count_and_name("Models taken out of the curves", self.lost_models)
        if self.regained_models:
            yield _count_and_name("Models brought back as they were", self.regained_models)
        if self.retrained_models:
            yield _count_and_name("Models to retrain from stored votes", self.retrained_models)

    def _describe_need(self) -> Iterator[str]:
        if not self.fills_slots:
            return
        if self.has_one_task_each or self.n_tasks_needed < 2:
            yield f"People needed again: {self.n_tasks_needed}."
        else:
            yield f"People needed again: up to {self.n_tasks_needed}, for as many tasks."
        if self.n_tasks_needed and self.is_closed:
            yield "The study is closed, so nobody can come until you resume it."


def _count_and_name(what: str, names: Sequence[str]) -> str:
    named = list(names[:_N_NAMED])
    if len(names) > _N_NAMED:
        named.append(f"{len(names) - _N_NAMED} more")
    return f"{what}: {len(names)}. That is {join_with_and(named)}."


def measure_cost(worker: str, before: Ledger, after: Ledger) -> Cost:
    """Return the cost of going from one ledger to the other for this worker's sake."""
    lost, regained, retrained = _compare_models(before, after)
    if not get_task_kind(before.settings).retrains:  # Such a study has no curves.
        lost, regained = [], []
    return Cost(
        worker=worker,
        is_repeat=after is before,
        n_tasks_before=len(before.used_ids),
        n_tasks_lost=len(before.used_ids - after.used_ids),
        n_tasks_regained=len(after.used_ids - before.used_ids),
        n_tasks_needed=max(0, _count_tasks_to_do(after) - _count_tasks_to_do(before)),
        n_leases_ended=len(_find_under_way(before) - _find_under_way(after)),
        lost_models=tuple(lost),
        regained_models=tuple(regained),
        retrained_models=tuple(retrained),
        has_one_task_each=before.settings.crowd.tasks == 1,
        is_closed=before.state is StudyState.CLOSED,
        is_paid=before.has_people and before.settings.recruitment.is_paid,
        fills_slots=before.has_people and _has_fixed_slots(before),
    )


def _compare_models(before: Ledger, after: Ledger) -> tuple[list[str], list[str], list[str]]:
    """Return the names of the models that are lost, regained and to be trained."""
    lost, regained, retrained = [], [], []
    for old, new in zip(before.models.values(), after.models.values(), strict=True):
        if new.state is ModelState.GROWN:
            if new != old:
                regained.append(new.name)
        elif new.state is ModelState.READY:
            if old.state is not ModelState.READY:
                retrained.append(new.name)
        elif old.state is ModelState.GROWN:
            lost.append(new.name)
    return lost, regained, retrained


def _find_under_way(ledger: Ledger) -> set[int]:
    return {task.id for task in ledger.tasks if task.is_held(ledger.now)}


def _has_fixed_slots(ledger: Ledger) -> bool:
    return not ledger.settings.is_open_ended and not ledger.settings.crowd.together


def _count_tasks_to_do(ledger: Ledger) -> int:
    """Return the tasks that the standing models lack, and that their unmade children will need."""
    if not _has_fixed_slots(ledger):
        return 0
    n_tasks = 0
    for model in ledger.list_standing():
        task_ids = ledger.list_task_ids(model, TaskState.ACCEPTED)
        n_tasks += ledger.count_slots(model) - len(task_ids)
        if not find_first_training(ledger.trainings[model.id], task_ids):
            arm = ledger.settings.get_arm(model.arm)
            n_in_later_rounds = arm.n_slots - arm.count_slots(model.round)
            n_tasks += n_in_later_rounds // arm.n_models[model.round]
    return n_tasks

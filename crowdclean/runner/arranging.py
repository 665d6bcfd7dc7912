"""Which tasks and models count, given who is excluded.

Excluding and undoing both change only who is excluded, and leave the rest to these rules. So they
can come in any order, and one is the exact reverse of the other.

1. A model's slots go to the work that was sent first, leaving out that of excluded workers.
2. A model stands if its parent does, and has the very tasks that it had when the model was made.
   It does not stand if one of its slots was given up.
3. A model has the training that fits its own tasks, its parent's training and the work that is in
   use. If none does, it waits to be trained.

With `together`, rule 2 does not hold: every model stands, because its people cannot be called back.
"""

from dataclasses import replace
from itertools import chain

from crowdclean.core.states import ModelState, Stage, TaskState
from crowdclean.runner.ledger import Ledger
from crowdclean.storage import ArmModel, TaskRecord
from crowdclean.storage.trainings import Training, find_first_training

# The states of work that passed its checks and had a slot when it was sent.
SOUND = (TaskState.ACCEPTED, TaskState.EXCLUDED, TaskState.DISPLACED)

_WITHDRAWN = "its slot was withdrawn"


def arrange(ledger: Ledger) -> Ledger:
    """Return the ledger with every task and model in the state that its exclusions call for."""
    ledger = _assign_slots(ledger)
    if not ledger.settings.crowd.together:
        ledger = _discard_unfounded(ledger)
    ledger = _assign_leases(ledger)
    return _assign_trainings(ledger)


def _assign_slots(ledger: Ledger) -> Ledger:
    changed = []
    for model in ledger.models.values():
        sound = [task for task in ledger.tasks_by_model[model.id] if task.state in SOUND]
        n_free = ledger.count_slots(model)
        for task in sorted(sound, key=_rank_by_sending):
            if ledger.workers[task.worker_id].exclusion:
                changed.append(replace(task, state=TaskState.EXCLUDED))
            elif n_free:
                changed.append(replace(task, state=TaskState.ACCEPTED))
                n_free -= 1
            else:
                changed.append(replace(task, state=TaskState.DISPLACED))
    return _with_tasks(ledger, changed)


def _rank_by_sending(task: TaskRecord) -> tuple[float, int]:
    return task.submitted_at or task.expires_at, task.id


def _discard_unfounded(ledger: Ledger) -> Ledger:
    """Discard the models that do not stand. Any that stand again go back to collecting."""
    given_up = set(chain.from_iterable(ledger.given_up.values()))
    models = dict(ledger.models)
    for model in ledger.models.values():
        if model.parent_id is None:
            continue
        is_founded = _is_founded(ledger, model, models[model.parent_id])
        if not is_founded or _has_lost_slot(ledger, model, given_up):
            models[model.id] = replace(model, state=ModelState.DISCARDED)
        elif model.state is ModelState.DISCARDED:
            models[model.id] = replace(model, state=ModelState.COLLECTING)
    return replace(ledger, models=models)


def _is_founded(ledger: Ledger, model: ArmModel, parent: ArmModel) -> bool:
    if parent.state is ModelState.DISCARDED:
        return False
    first = _find_first_training(ledger, parent)
    return first is not None and first.id == model.shown_training_id


def _has_lost_slot(ledger: Ledger, model: ArmModel, given_up: set[int]) -> bool:
    """Return whether a task that was given up has a prior claim to one of the model's slots."""
    claimants = []
    for task in ledger.tasks_by_model[model.id]:
        if task.state is TaskState.ACCEPTED or task.id in given_up:
            claimants.append(task)
    claimants.sort(key=_rank_by_sending)
    return any(task.id in given_up for task in claimants[: ledger.count_slots(model)])


def _assign_leases(ledger: Ledger) -> Ledger:
    """Give the slots that are left to the tasks under way, oldest first, and withdraw the rest."""
    changed = []
    for model in ledger.models.values():
        n_free = ledger.count_slots(model) - len(ledger.list_task_ids(model, TaskState.ACCEPTED))
        if model.state is ModelState.DISCARDED:
            n_free = 0
        for task in filter(_wants_slot, ledger.tasks_by_model[model.id]):
            if not n_free or ledger.workers[task.worker_id].exclusion:
                changed.append(replace(task, state=TaskState.EXPIRED, remark=_WITHDRAWN))
            elif task.state is TaskState.LEASED or _is_still_under_way(ledger, task):
                changed.append(replace(task, state=TaskState.LEASED, remark=None))
                n_free -= 1
            else:  # Without a remark it is like any lease that has run out.
                changed.append(replace(task, remark=None))
    return _with_tasks(ledger, changed)


def _wants_slot(task: TaskRecord) -> bool:
    was_withdrawn = task.state is TaskState.EXPIRED and task.remark == _WITHDRAWN
    return was_withdrawn or task.state is TaskState.LEASED


def _is_still_under_way(ledger: Ledger, task: TaskRecord) -> bool:
    """Return whether a task would still be leased if its slot had not been withdrawn."""
    if task.expires_at <= ledger.now or ledger.workers[task.worker_id].stage is not Stage.TASK:
        return False
    own_numbers = [other.number for other in ledger.tasks if other.worker_id == task.worker_id]
    return task.number == max(own_numbers)


def _assign_trainings(ledger: Ledger) -> Ledger:
    models = dict(ledger.models)
    for model in ledger.list_standing():
        if model.parent_id is not None:
            models[model.id] = _assign_training(ledger, model, models[model.parent_id])
    return replace(ledger, models=models)


def _assign_training(ledger: Ledger, model: ArmModel, parent: ArmModel) -> ArmModel:
    if ledger.lacks_work(model):
        return replace(model, state=ModelState.COLLECTING, error=None)
    if first := _find_first_training(ledger, model):
        if fitting := _find_fitting_training(ledger, first, parent):
            return replace(model, state=ModelState.GROWN, training_id=fitting.id, error=None)
        model = replace(model, training_id=first.id)
    if model.state is ModelState.FAILED:
        return model
    return replace(model, state=ModelState.READY, error=None)


def _find_fitting_training(ledger: Ledger, first: Training, parent: ArmModel) -> Training | None:
    if parent.state is not ModelState.GROWN:
        return None
    basis = first.narrow_basis(ledger.used_ids)
    if ledger.settings.is_open_ended:  # A step has all the marks before it, even restored ones.
        basis = sorted(task_id for task_id in ledger.used_ids if task_id <= first.task_ids[0])
    wanted = (parent.training_id, first.task_ids, basis)
    for training in ledger.trainings[first.model_id]:
        if (training.parent_id, training.task_ids, training.basis) == wanted:
            return training
    return None


def _find_first_training(ledger: Ledger, model: ArmModel) -> Training | None:
    task_ids = ledger.list_task_ids(model, TaskState.ACCEPTED)
    return find_first_training(ledger.trainings[model.id], task_ids)


def _with_tasks(ledger: Ledger, changed: list[TaskRecord]) -> Ledger:
    by_id = {task.id: task for task in changed}
    return replace(ledger, tasks=[by_id.get(task.id, task) for task in ledger.tasks])

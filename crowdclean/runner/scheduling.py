"""Which model a worker should work on."""

from collections.abc import Iterable, Iterator

from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import StudyState
from crowdclean.storage import StoredStudy, Transaction, UnfinishedModel, WorkerRecord


def list_unfinished(study: StoredStudy, transaction: Transaction) -> list[UnfinishedModel]:
    """Return the models that need workers now, or whose children will. Early rounds come first."""
    n_rounds = {arm.name: len(arm.branches) for arm in study.settings.arm}
    unfinished = []
    for model in transaction.slots.list_unfinished():
        if model.is_collecting or model.round < n_rounds[model.arm]:
            unfinished.append(model)
    return unfinished


def may_get_task(study: StoredStudy, transaction: Transaction, worker: WorkerRecord) -> bool:
    """Return whether the study has a task for this worker now, or may have one later."""
    return any(_find_eligible(study, transaction, worker))


def choose_model(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord
) -> UnfinishedModel | None:
    """Return the model on which the worker should start now, or None if no slot suits them.

    It is the first free one of the arm that has had the least work. Between equal arms, the
    choice is by lot.
    """
    first_by_arm: dict[str, UnfinishedModel] = {}
    for model in _find_eligible(study, transaction, worker):
        if model.has_free_slot:
            first_by_arm.setdefault(model.arm, model)
        if len(first_by_arm) == len(study.settings.arm):
            break
    if len(first_by_arm) < 2:
        return next(iter(first_by_arm.values()), None)

    n_taken = transaction.slots.count_taken()

    def rank(arm: str) -> tuple[int, int]:
        lot = derive_seed(study.settings.seed, worker.number, sum(n_taken.values()), arm)
        return n_taken.get(arm, 0), lot

    return first_by_arm[min(first_by_arm, key=rank)]


def _find_eligible(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord
) -> Iterator[UnfinishedModel]:
    """Yield the unfinished models that, or whose children, could still be this worker's."""
    if transaction.state is StudyState.CLOSED or worker.exclusion:
        return
    worked_on = transaction.tasks.list_models(worker.id)
    for model in list_unfinished(study, transaction):
        if not study.settings.get_arm(model.arm).pools_answers:
            is_barred = any(arm == model.arm for arm, _ in worked_on.values())
        elif study.settings.crowd.same_path:
            is_barred = model.is_collecting and model.id in worked_on
        else:
            is_barred = _shares_path(model, worked_on.values())
        if not is_barred:
            yield model


def _shares_path(model: UnfinishedModel, others: Iterable[tuple[str, str]]) -> bool:
    """Return whether the model is one of the others, or above or below one in its arm's tree."""
    own = f"{model.path}."  # The dot keeps "1" from being taken for an ancestor of "10".
    for arm, path in others:
        other = f"{path}."
        if arm == model.arm and (own.startswith(other) or other.startswith(own)):
            return True
    return False

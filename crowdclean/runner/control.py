"""What a researcher can do to a running study."""

from crowdclean.core.errors import NotFoundError, StudyError, suggest
from crowdclean.core.states import ModelState, StudyState, TaskState
from crowdclean.runner.leases import end_lease, release
from crowdclean.storage import ArmModel, StoredStudy, Transaction, WorkerRecord


def set_state(study: StoredStudy, state: StudyState) -> None:
    """Pause, resume or close. Workers who hold a task can always finish it."""
    with study.write() as transaction:
        transaction.update_study(state=state)


def retry_failed(study: StoredStudy) -> int:
    """Queue the models that failed to train again, and return their number."""
    with study.write() as transaction:
        failed = transaction.models.find(ModelState.FAILED)
        for model in failed:
            transaction.models.update(model.id, state=ModelState.READY, claimed_until=0, error=None)
    return len(failed)


def free_slot(study: StoredStudy, worker_name: str) -> None:
    """End a worker's lease now. What they still send is stored, and used if the slot is free."""
    with study.write() as transaction:
        worker = _find_worker(transaction, worker_name)
        if not end_lease(transaction, worker, "freed by the researcher"):
            raise StudyError(
                f"{worker_name} holds no slot. To take back finished work, exclude the worker."
            )


def exclude_worker(
    study: StoredStudy, worker_name: str, *, reason: str = "", regrow: bool = True
) -> int:
    """Stop using a worker's answers, and return how many trained models rested on them.

    Those models leave the curves. The answers stay stored, and the worker stays owed.

    Args:
        study: The study.
        worker_name: A pseudonym or a participant's id.
        reason: Kept with the worker and their tasks.
        regrow: Reopen the worker's slots, so that the tree grows again from there. Every model
            below then needs new workers. A simulated study never regrows.
    """
    reason = reason.replace("\0", "").strip() or "no reason given"
    with study.write() as transaction:
        worker = _find_worker(transaction, worker_name)
        if worker.exclusion:
            return 0
        transaction.workers.update(worker, exclusion=reason)
        n_trained_before = len(transaction.models.find(ModelState.GROWN))
        own_tasks = [task for task in transaction.tasks.find() if task.worker_id == worker.id]
        for task in own_tasks:
            release(transaction, task, TaskState.EXCLUDED, reason)
            model = transaction.models.get_in_arm(task.model_id)
            has_used_votes = model.state not in (ModelState.COLLECTING, ModelState.DISCARDED)
            if task.state is TaskState.ACCEPTED and has_used_votes:
                _take_back(transaction, model, regrow=regrow and not study.simulated)
        return n_trained_before - len(transaction.models.find(ModelState.GROWN))


def _take_back(transaction: Transaction, model: ArmModel, *, regrow: bool) -> None:
    """Discard a model's descendants, and either reopen or discard the model itself."""
    discarded = set()
    for other in transaction.models.find():
        if isinstance(other, ArmModel) and other.descends_from(model):
            discarded.add(other.id)
    if regrow:
        discarded.remove(model.id)
        transaction.models.update(
            model.id,
            state=ModelState.COLLECTING,
            version=model.version + 1,
            claimed_until=0,
            error=None,
        )
    for model_id in discarded:
        transaction.models.update(model_id, state=ModelState.DISCARDED)
        transaction.slots.remove(model_id)
    for task in transaction.tasks.find():
        if task.model_id in discarded and task.state is TaskState.LEASED:
            release(transaction, task, TaskState.EXPIRED)


def _find_worker(transaction: Transaction, name: str) -> WorkerRecord:
    """Return the worker with this pseudonym or, failing that, with this participant id."""
    workers = transaction.workers.find()
    by_pseudonym = {worker.name: worker for worker in workers}
    if name in by_pseudonym:
        return by_pseudonym[name]
    for worker in workers:
        if worker.participant == name:
            return worker
    raise NotFoundError(f"This study has no worker {name!r}. {suggest(name, by_pseudonym)}")

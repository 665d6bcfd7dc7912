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
    """Queue the models that failed to train again, and give their number."""
    with study.write() as transaction:
        failed = transaction.models.find(ModelState.FAILED)
        for model in failed:
            transaction.models.update(model.id, state=ModelState.READY, claimed_until=0, error=None)
    return len(failed)


def free_slot(study: StoredStudy, worker_name: str) -> None:
    """End a worker's lease now. What they still send is stored, and used if the slot is free."""
    with study.write() as transaction:
        if not end_lease(
            transaction, _find_worker(transaction, worker_name), "freed by the researcher"
        ):
            raise StudyError(
                f"{worker_name} holds no slot. To take back finished work, exclude the worker."
            )


def exclude_worker(
    study: StoredStudy, worker_name: str, *, reason: str = "", regrow: bool = True
) -> int:
    """Stop using a worker's votes, and give the number of grown models that rested on them.

    Those models leave the curves. With `regrow`, the worker's slots reopen and the tree grows again from there,
    which needs new workers for every model below.
    """
    reason = reason.replace("\0", "").strip() or "no reason given"
    with study.write() as transaction:
        worker = _find_worker(transaction, worker_name)
        if worker.exclusion:
            return 0
        transaction.workers.update(worker, exclusion=reason)
        n_grown = len(transaction.models.find(ModelState.GROWN))
        for task in (task for task in transaction.tasks.find() if task.worker_id == worker.id):
            release(transaction, task, TaskState.EXCLUDED, reason)
            model = transaction.models.get_in_arm(task.model_id)
            if task.state is TaskState.ACCEPTED and model.state not in (
                ModelState.COLLECTING,
                ModelState.DISCARDED,
            ):
                _take_back(transaction, model, regrow=regrow and not study.simulated)
        return n_grown - len(transaction.models.find(ModelState.GROWN))


def _take_back(transaction: Transaction, model: ArmModel, *, regrow: bool) -> None:
    doomed = {
        each.id
        for each in transaction.models.find()
        if isinstance(each, ArmModel)
        and each.descends_from(model)
        and (each.id != model.id or not regrow)
    }
    for model_id in doomed:
        transaction.models.update(model_id, state=ModelState.DISCARDED)
        transaction.slots.remove(model_id)
    for task in transaction.tasks.find():
        if task.model_id in doomed and task.state is TaskState.LEASED:
            release(transaction, task, TaskState.EXPIRED)
    if regrow:
        transaction.models.update(
            model.id,
            state=ModelState.COLLECTING,
            version=model.version + 1,
            claimed_until=0,
            error=None,
        )


def _find_worker(transaction: Transaction, name: str) -> WorkerRecord:
    """A worker by pseudonym or by participant id."""
    workers = transaction.workers.find()
    by_name = {each.participant: each for each in workers if each.participant} | {
        each.name: each for each in workers
    }
    if name not in by_name:
        raise NotFoundError(
            f"This study has no worker {name!r}. {suggest(name, (each.name for each in workers))}"
        )
    return by_name[name]

"""A lease: a worker's hold on a slot, which ends unless their activity renews it."""

from crowdclean.core.states import TaskState
from crowdclean.storage import StoredStudy, TaskRecord, Transaction, WorkerRecord


def start_lease(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, model_id: int, number: int
) -> TaskRecord:
    """Give the worker a free slot of the model, as their task with this number."""
    task = transaction.tasks.add(
        worker,
        model_id=model_id,
        number=number,
        leased_at=transaction.now,
        expires_at=_compute_expiry(study, transaction),
    )
    was_free = transaction.slots.take(model_id, task.id)
    assert was_free
    return task


def renew(study: StoredStudy, transaction: Transaction, task: TaskRecord) -> TaskRecord:
    """Extend a lease, and return the task as it is then.

    A lease that has run out comes back if a slot of its model is free. One that somebody ended
    does not, nor does one that has reached its cap. Its worker may go on in any case.
    """
    was_ended = task.state is TaskState.EXPIRED and task.remark is not None
    if was_ended or task.expires_at >= task.leased_at + _compute_cap_seconds(study):
        return task
    if task.state is TaskState.LEASED:
        return transaction.tasks.update(task, expires_at=_compute_expiry(study, transaction))
    return retake_slot(study, transaction, task)


def retake_slot(study: StoredStudy, transaction: Transaction, task: TaskRecord) -> TaskRecord:
    """Lease an expired task again if a slot of its model is free, and return it as it is then."""
    if task.state is not TaskState.EXPIRED or transaction.workers.get(task.worker_id).exclusion:
        return task
    if not transaction.slots.take(task.model_id, task.id):
        return task
    expires_at = _compute_expiry(study, transaction)
    return transaction.tasks.update(
        task, state=TaskState.LEASED, expires_at=expires_at, remark=None
    )


def release(
    transaction: Transaction, task: TaskRecord, state: TaskState, remark: str | None = None
) -> TaskRecord:
    """Free the task's slot, put the task into this state, and return it."""
    transaction.slots.release(task.id)
    return transaction.tasks.update(task, state=state, remark=remark)


def end_lease(transaction: Transaction, worker: WorkerRecord, remark: str) -> bool:
    """End the worker's lease so that no activity brings it back, and return whether they had one.

    A lease that has merely run out counts as one, because it could still come back.
    """
    task = transaction.tasks.find_of_worker(worker.id)
    if task is None:
        return False
    has_run_out = task.state is TaskState.EXPIRED and task.remark is None
    if task.state is not TaskState.LEASED and not has_run_out:
        return False
    release(transaction, task, TaskState.EXPIRED, remark)
    return True


def give_up(study: StoredStudy, worker_id: int, remark: str) -> None:
    """Free the slot of a worker who cannot go on, if they hold one."""
    with study.write() as transaction:
        end_lease(transaction, transaction.workers.get(worker_id), remark)


def expire_overdue(transaction: Transaction) -> None:
    """End the leases whose time has run out."""
    for task in transaction.tasks.list_overdue(transaction.now):
        release(transaction, task, TaskState.EXPIRED)


def _compute_expiry(study: StoredStudy, transaction: Transaction) -> float:
    return transaction.now + 60 * study.settings.crowd.lease_minutes


def _compute_cap_seconds(study: StoredStudy) -> float:
    """Return how long renewing goes on: longer than any real task, but not for days."""
    settings = study.settings
    return 60 * max(6 * settings.crowd.lease_minutes, 3 * settings.recruitment.minutes)

"""A lease: a worker's hold on a slot, which ends unless their activity renews it."""

from crowdclean.core.states import TaskState
from crowdclean.storage import StoredStudy, TaskRecord, Transaction, WorkerRecord


def start_lease(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, model_id: int, number: int
) -> TaskRecord:
    """Give the worker a free slot of the model, as their task with this number."""
    task = transaction.tasks.add(
        model_id=model_id,
        worker_id=worker.id,
        number=number,
        leased_at=transaction.now,
        expires_at=_compute_expiry(study, transaction),
    )
    was_free = transaction.slots.take(model_id, task.id)
    assert was_free
    return task


def renew(study: StoredStudy, transaction: Transaction, task: TaskRecord) -> TaskRecord:
    """Extend a lease, and return the task as it is then.

    An expired lease comes back if a slot of its model is free. Its worker may go on either way.
    """
    holds_slot = task.state is TaskState.LEASED
    if task.state is TaskState.EXPIRED:
        holds_slot = transaction.slots.take(task.model_id, task.id)
    if not holds_slot:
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


def end_lease(transaction: Transaction, worker: WorkerRecord, remark: str | None = None) -> bool:
    """End the worker's lease now, and return whether they had one."""
    task = transaction.tasks.find_of_worker(worker.id)
    if task is None or task.state is not TaskState.LEASED:
        return False
    release(transaction, task, TaskState.EXPIRED, remark)
    return True


def expire_overdue(transaction: Transaction) -> None:
    """End the leases whose time has run out."""
    for task in transaction.tasks.list_overdue(transaction.now):
        release(transaction, task, TaskState.EXPIRED)


def _compute_expiry(study: StoredStudy, transaction: Transaction) -> float:
    return transaction.now + 60 * study.settings.crowd.lease_minutes

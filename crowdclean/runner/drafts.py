"""Keeping the work on a task that has not been sent yet."""

from crowdclean.runner.leases import renew
from crowdclean.storage import StoredStudy


def save_draft(
    study: StoredStudy, worker_id: int, number: int, draft: dict[str, list[str]]
) -> None:
    """Keep the form of an unfinished task as it stands, and renew the lease."""
    with study.write() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
        if task and not task.is_submitted:
            task = renew(study, transaction, task)
            transaction.tasks.update(task, draft=draft)

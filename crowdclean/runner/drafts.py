"""Keeping the work on a task that has not been sent yet."""

import json
from collections.abc import Sequence

from crowdclean.core.errors import SubmissionError
from crowdclean.core.states import Stage
from crowdclean.runner.leases import renew
from crowdclean.runner.merging import Change, Draft, Origin
from crowdclean.storage import StoredStudy, TaskRecord, Transaction
from crowdclean.tasks.kind import Form

# Changes add up from one request to the next, so the limit on a request's size does not bound this.
_MAX_DRAFT_CHARACTERS = 4_000_000


def save_draft(
    study: StoredStudy,
    worker_id: int,
    number: int,
    form: Form,
    origin: Origin | None = None,
    *,
    part: int = 1,
) -> None:
    """Merge the whole form of an unfinished task into its draft, and renew the lease."""
    with study.write() as transaction:
        task = _find_unfinished(transaction, worker_id, number, part)
        if task:
            draft = Draft.load(task.draft).merge(form, origin, transaction.now)
            store_draft(transaction, renew(study, transaction, task), draft)


def save_changes(
    study: StoredStudy, worker_id: int, number: int, changes: Sequence[Change], *, part: int = 1
) -> Draft | None:
    """Apply a page's changes to a task's draft, and renew the lease even if there are none.

    Returns:
        The draft as it is then, or None if the worker has sent this part or left the task, or
        its round has ended.
    """
    with study.write() as transaction:
        task = _find_unfinished(transaction, worker_id, number, part)
        if task is None:
            return None
        task = renew(study, transaction, task)
        draft = Draft.load(task.draft)
        if changes:
            draft = draft.apply(changes)
            store_draft(transaction, task, draft)
        return draft


def store_draft(transaction: Transaction, task: TaskRecord, draft: Draft) -> None:
    """Make this the task's draft, or raise a `SubmissionError` if no page could have made it."""
    stored = draft.dump()
    if len(json.dumps(stored)) > _MAX_DRAFT_CHARACTERS:
        raise SubmissionError("This draft is far larger than its task. Save only what is shown.")
    transaction.tasks.update(task, draft=stored)


def _find_unfinished(
    transaction: Transaction, worker_id: int, number: int, part: int
) -> TaskRecord | None:
    task = transaction.tasks.find_of_worker(worker_id, number)
    if task is None or task.is_over or task.part != part:
        return None
    # A page that was left open must not take a slot for a worker who has stopped.
    if transaction.workers.get(worker_id).stage is not Stage.TASK:
        return None
    return task

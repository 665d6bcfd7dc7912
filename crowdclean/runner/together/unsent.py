"""What becomes of a task that has not been sent when its round ends."""

from crowdclean.core.answers import Answer
from crowdclean.core.errors import SubmissionError
from crowdclean.core.states import Stage, TaskState
from crowdclean.core.views import keep_views
from crowdclean.runner.leases import release, retake_slot
from crowdclean.runner.merging import PROGRESS_FIELDS, Draft
from crowdclean.runner.submissions import list_checks, read_answers
from crowdclean.storage import StoredStudy, TaskRecord, Transaction
from crowdclean.storage.tasks import CUT_SHORT
from crowdclean.tasks import get_task_kind


def cut_short(study: StoredStudy, transaction: Transaction, task: TaskRecord) -> None:
    """Close an unsent task. If it has saved marks, they become its answers."""
    answers = read_saved_marks(study, transaction, task)
    if not answers:
        release(transaction, task, TaskState.EXPIRED, CUT_SHORT)
        return
    transaction.tasks.add_answers(task.id, answers)
    if _has_failed_check(study, task):
        remark = f"{CUT_SHORT}, and it failed an attention check"
        release(transaction, task, TaskState.FAILED_CHECK, remark)
    elif transaction.workers.get(task.worker_id).exclusion:
        release(transaction, task, TaskState.EXCLUDED, CUT_SHORT)
    else:
        retake_slot(study, transaction, task)
        transaction.tasks.update(task, state=TaskState.ACCEPTED, remark=CUT_SHORT)
    transaction.tasks.update(task, submitted_at=transaction.now, draft=keep_views(task.draft))


def read_saved_marks(
    study: StoredStudy, transaction: Transaction, task: TaskRecord
) -> list[Answer]:
    """Return the answers in an unsent task's draft, or none if its worker has marked nothing.

    An unmarked feature is kept only if the draft says that it was in view. A page that was merely
    left open keeps nothing, and someone who has stopped has agreed to drop their draft.
    """
    form = get_task_kind(study.settings).select_fields(Draft.load(task.draft).fields)
    if not form.keys() - PROGRESS_FIELDS:
        return []
    if transaction.workers.get(task.worker_id).stage is not Stage.TASK:
        return []
    try:
        return read_answers(study, transaction, task, {"seen": [], **form})
    except SubmissionError:  # No page made this draft. It stays stored, and holds up nobody.
        return []


def _has_failed_check(study: StoredStudy, task: TaskRecord) -> bool:
    """A check that the worker has not reached is not failed."""
    fields = Draft.load(task.draft).fields
    for number, asked in enumerate(list_checks(study, task)):
        if fields.get(f"check-{number}", [asked]) != [asked]:
            return True
    return False

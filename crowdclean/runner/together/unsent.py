"""What becomes of a task that has not been sent when its round ends."""

import re

from crowdclean.core.answers import Answer
from crowdclean.core.errors import SubmissionError
from crowdclean.core.states import Stage, TaskState
from crowdclean.core.views import keep_views
from crowdclean.runner.leases import release, retake_slot
from crowdclean.runner.merging import PROGRESS_FIELDS, Draft
from crowdclean.runner.submissions import list_checks, read_answers, read_content
from crowdclean.storage import StoredStudy, TaskRecord, Transaction
from crowdclean.storage.tasks import CUT_SHORT
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.kind import Form

_STEP = re.compile("[0-9]{1,6}")  # A draft holds whatever a browser has sent.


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

    A page that was merely left open keeps nothing, and someone who has stopped has agreed to drop
    their draft.
    """
    fields = Draft.load(task.draft).fields
    form = get_task_kind(study.settings).select_fields(fields)
    if not form.keys() - PROGRESS_FIELDS:
        return []
    if transaction.workers.get(task.worker_id).stage is not Stage.TASK:
        return []
    form["seen"] = _list_passed_features(study, task, fields)
    try:
        return read_answers(study, transaction, task, form)
    except SubmissionError:  # No page made this draft. It stays stored, and holds up nobody.
        return []


def _list_passed_features(study: StoredStudy, task: TaskRecord, fields: Form) -> list[str]:
    """Return the features that the worker has seen in the documents that they have moved on from.

    Only those are kept by being unmarked. In the open document, they may not have come to one yet.
    """
    steps = [int(step) for step in fields.get("step", ()) if _STEP.fullmatch(step)]
    n_checks = study.settings.crowd.attention_checks  # Each of them may have been one of the steps.
    n_passed = max(0, max(steps, default=0) - n_checks)
    passed: set[str] = set()
    for explanation in read_content(study, task.model_id).explanations[:n_passed]:
        passed.update(explanation.weights)
    return [feature for feature in fields.get("seen", ()) if feature in passed]


def _has_failed_check(study: StoredStudy, task: TaskRecord) -> bool:
    """A check that the worker has not reached is not failed."""
    fields = Draft.load(task.draft).fields
    for number, asked in enumerate(list_checks(study, task)):
        if fields.get(f"check-{number}", [asked]) != [asked]:
            return True
    return False

"""Taking a worker's answers. They are always stored, and the task's state says if they are used."""

from collections.abc import Sequence
from functools import lru_cache, partial

from crowdclean.core.answers import Answer
from crowdclean.core.errors import NotFoundError
from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import ModelState, Stage, TaskState
from crowdclean.core.views import keep_views
from crowdclean.modalities import get_modality
from crowdclean.runner.drafts import store_draft
from crowdclean.runner.leases import expire_overdue, release, retake_slot
from crowdclean.runner.merging import Draft, Origin
from crowdclean.runner.turns import end_turn
from crowdclean.storage import StoredStudy, TaskRecord, Transaction
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.kind import Form, TaskSeed

TOO_FAST = "sent after"  # How the remark on work under `min_seconds` begins.
LATE = "late "  # How a question begins if its answer came after the saved marks were used.


@lru_cache(maxsize=512)
def read_content(study: StoredStudy, model_id: int) -> TaskContent:
    """Return what a model's workers are shown. It never changes, so it is read only once."""
    content_type: type[TaskContent] = get_task_kind(study.settings).content_type
    with study.read() as transaction:
        return transaction.models.read_content(model_id, content_type)


def read_part(study: StoredStudy, model_id: int, part: int) -> TaskContent:
    """Return what a model's workers are shown in one part of their task. Most tasks have one."""
    shown: TaskContent = get_task_kind(study.settings).show_part(
        read_content(study, model_id), part
    )
    return shown


def is_at_last_part(study: StoredStudy, task: TaskRecord) -> bool:
    """Return whether the next form that the worker sends completes the task."""
    return task.part == get_task_kind(study.settings).n_parts


def list_checks(study: StoredStudy, task: TaskRecord) -> list[str]:
    """Return the option that each attention check asks for. Only a task's last part has checks."""
    if not is_at_last_part(study, task):
        return []
    options = study.settings.wording.check_options
    asked = []
    for number in range(study.settings.crowd.attention_checks):
        if study.chat:
            lot = derive_seed(*get_task_seed(study, task), number)
        else:
            lot = derive_seed(study.secret, task.id, number)
        asked.append(options[lot % len(options)])
    return asked


def get_task_seed(study: StoredStudy, task: TaskRecord) -> TaskSeed:
    """Return what a task's page derives its lots from.

    A chat model's stored replies fit only the same pages, so its lots depend on no database's ids.
    """
    if study.chat:
        return study.settings.seed, derive_seed(task.worker_number, task.number)
    return study.settings.seed, task.id


def submit(
    study: StoredStudy,
    worker_id: int,
    number: int,
    form: Form,
    checks: Sequence[str] = (),
    *,
    origin: Origin | None = None,
    part: int = 1,
) -> TaskState:
    """Store a worker's answers, and return the task's new state. Sending again changes nothing.

    Args:
        study: The study.
        worker_id: Who sends.
        number: Which of their tasks it is, from 1.
        form: The fields that the task kind reads.
        checks: The chosen option of each attention check.
        origin: The page that the form comes from. If another page has saved work that this one
            lacks, the two are merged into the draft, and the task stays open.
        part: The part of the task that the form answers. After any but the last, the task stays
            open, and its next part may be shown.

    Raises:
        SubmissionError: The form does not fit what was shown. Nothing is stored.
    """
    with study.write() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
        if task is None or part > task.part:
            raise NotFoundError(f"This worker has no task {number}, or not that part of it.")
        if task.was_cut_short:
            return _keep_late_form(study, transaction, task, form)
        if task.has_sent(part):
            return task.state
        draft = Draft.load(task.draft).merge(form, origin, transaction.now)
        if draft.was_merged:
            store_draft(transaction, task, draft)
            return task.state

        answers = read_answers(study, transaction, task, form)
        transaction.tasks.add_answers(task.id, answers)
        task = transaction.tasks.update(task, draft=keep_views(task.draft))
        if not is_at_last_part(study, task):
            parts_sent_at = [*task.parts_sent_at, transaction.now]
            return transaction.tasks.update(task, parts_sent_at=parts_sent_at).state
        fault = get_task_kind(study.settings).find_fault(answers)
        state = _close_task(study, transaction, task, fault, checks)

        if state is TaskState.EXCLUDED or _is_last_task(study, transaction, task, state):
            worker = transaction.workers.get(worker_id)
            if worker.stage is Stage.TASK:
                end_turn(study, transaction, worker, has_worked=True)
        return state


def _is_last_task(
    study: StoredStudy, transaction: Transaction, task: TaskRecord, state: TaskState
) -> bool:
    """With `together`, a failed check costs only that round's work: the person is still there."""
    if study.settings.crowd.together:
        return transaction.models.get_in_arm(task.model_id).round == study.settings.n_rounds
    return task.number >= study.settings.crowd.tasks or state is TaskState.FAILED_CHECK


def _keep_late_form(
    study: StoredStudy, transaction: Transaction, task: TaskRecord, form: Form
) -> TaskState:
    """Store a form that comes after its round has ended, and leave the round's result as it is."""
    answers = read_answers(study, transaction, task, form)
    if not task.is_submitted:
        transaction.tasks.add_answers(task.id, answers)
        late = {"state": TaskState.LATE, "remark": "the round had ended"}
        transaction.tasks.update(
            task, submitted_at=transaction.now, draft=keep_views(task.draft), **late
        )
        return TaskState.LATE
    # The saved marks are this task's answers already, so the form goes under other questions.
    if not any(question.startswith(LATE) for question in transaction.tasks.list_questions(task.id)):
        renamed = [answer._replace(question=LATE + answer.question) for answer in answers]
        transaction.tasks.add_answers(task.id, renamed)
    return task.state


def read_answers(
    study: StoredStudy, transaction: Transaction, task: TaskRecord, form: Form
) -> list[Answer]:
    """Return the answers in a form for the task's current part, or raise a `SubmissionError`."""
    content = read_part(study, task.model_id, task.part)
    task_seed = get_task_seed(study, task)
    find_features = partial(_find_features, study, transaction, task.model_id)
    return get_task_kind(study.settings).read_form(content, form, task_seed, find_features)


def _find_features(study: StoredStudy, transaction: Transaction, model_id: int) -> set[str]:
    """Return every feature of the documents that a model's workers are shown."""
    arm = study.settings.get_arm(transaction.models.get_in_arm(model_id).arm)
    ids = [explanation.document_id for explanation in read_content(study, model_id).explanations]
    modality = get_modality(study.settings)
    features: set[str] = set()
    for document in transaction.documents.read_documents(arm.show, ids).values():
        features.update(modality.list_features(document))
    return features


def _close_task(
    study: StoredStudy,
    transaction: Transaction,
    task: TaskRecord,
    fault: str | None,
    checks: Sequence[str],
) -> TaskState:
    """Decide whether the work is used, and queue its model if that has all the work it needs."""
    if task.state is TaskState.EXPIRED:  # Late work is used if a slot is free.
        expire_overdue(transaction)
        task = retake_slot(study, transaction, task)
    state, remark = _assess(study, task, fault, checks, transaction.now - task.leased_at)
    is_together = study.settings.crowd.together
    if is_together and state is TaskState.LATE:  # Only an exclusion takes a slot of an open round.
        state, remark = TaskState.EXCLUDED, None
    if state is not TaskState.ACCEPTED:
        release(transaction, task, state, remark)
    transaction.tasks.update(task, state=state, submitted_at=transaction.now)
    may_complete = state is TaskState.ACCEPTED and not is_together
    if may_complete and transaction.slots.is_complete(task.model_id):
        transaction.models.update(task.model_id, state=ModelState.READY)
    return state


def _assess(
    study: StoredStudy,
    task: TaskRecord,
    fault: str | None,
    checks: Sequence[str],
    duration_seconds: float,
) -> tuple[TaskState, str | None]:
    """Return the state of a task that is being sent and, if it is not used, the reason."""
    if task.state is TaskState.EXCLUDED:
        return task.state, task.remark
    if list(checks) != list_checks(study, task):
        return TaskState.FAILED_CHECK, "failed an attention check"
    if max(0, duration_seconds) < study.settings.crowd.min_seconds and not study.chat:
        return TaskState.FAILED_CHECK, f"{TOO_FAST} {duration_seconds:.0f} seconds"
    if fault:
        return TaskState.FAILED_CHECK, fault
    if task.state is not TaskState.LEASED:
        return TaskState.LATE, "its slot was gone"
    return TaskState.ACCEPTED, None

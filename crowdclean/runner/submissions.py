"""Taking a worker's votes. They are always stored; the task's state says whether they are used."""

from collections.abc import Sequence
from functools import lru_cache

from crowdclean.core.errors import NotFoundError
from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import ModelState, Stage, TaskState
from crowdclean.runner.leases import expire_overdue, finish, release, renew
from crowdclean.storage import StoredStudy, TaskRecord
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.kind import Form, TaskSeed


@lru_cache(maxsize=512)
def read_content(study: StoredStudy, model_id: int) -> TaskContent:
    """Return what a model's workers are shown. It never changes, so it is read only once."""
    content_type: type[TaskContent] = get_task_kind(study.settings).content_type
    with study.read() as transaction:
        return transaction.models.read_content(model_id, content_type)


def list_checks(study: StoredStudy, task: TaskRecord) -> list[str]:
    """The option that each of the task's attention checks asks for."""
    options = study.settings.wording.check_options
    n_checks = study.settings.crowd.attention_checks
    return [
        options[derive_seed(study.secret, task.id, number) % len(options)]
        for number in range(n_checks)
    ]


def get_task_seed(study: StoredStudy, task: TaskRecord) -> TaskSeed:
    """Return what a task's page derives its lots from."""
    return study.settings.seed, task.id


def submit(
    study: StoredStudy,
    worker_id: int,
    number: int,
    form: Form,
    checks: Sequence[str] = (),
) -> TaskState:
    """Store the answers in the form of the worker's task. A second submission changes nothing."""
    with study.write() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
        if task is None:
            raise NotFoundError(f"This worker has no task {number}.")
        if task.is_submitted:
            return task.state
        content = read_content(study, task.model_id)
        answers = get_task_kind(study.settings).read_form(content, form, get_task_seed(study, task))
        transaction.tasks.add_answers(task.id, answers)

        if task.state is TaskState.EXPIRED:
            expire_overdue(transaction)
            task = renew(study, transaction, task)
        state, remark = _assess(study, task, checks, transaction.now - task.leased_at)
        if state is not TaskState.ACCEPTED:
            release(transaction, task, state, remark)
        transaction.tasks.update(task, state=state, submitted_at=transaction.now, draft={})
        if state is TaskState.ACCEPTED and transaction.slots.is_complete(task.model_id):
            transaction.models.update(task.model_id, state=ModelState.READY)

        if number >= study.settings.crowd.tasks or state in (
            TaskState.FAILED_CHECK,
            TaskState.EXCLUDED,
        ):
            worker = transaction.workers.get(worker_id)
            if worker.stage is Stage.TASK:
                finish(study, transaction, worker, worked=True)
        return state


def _assess(
    study: StoredStudy, task: TaskRecord, checks: Sequence[str], duration_seconds: float
) -> tuple[TaskState, str | None]:
    if task.state is TaskState.EXCLUDED:
        return task.state, task.remark
    if list(checks) != list_checks(study, task):
        return TaskState.FAILED_CHECK, "failed an attention check"
    if max(0, duration_seconds) < study.settings.crowd.min_seconds:
        return TaskState.FAILED_CHECK, f"sent after {duration_seconds:.0f} seconds"
    if task.state is not TaskState.LEASED:
        return TaskState.LATE, "its slot was gone"
    return TaskState.ACCEPTED, None

"""Taking a worker's votes. They are always stored; the task's state says whether they are used."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from crowdclean.core.errors import NotFoundError, SubmissionError
from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import ModelState, Stage, TaskState
from crowdclean.core.votes import Verdict
from crowdclean.rounds.job import Sheet
from crowdclean.runner.leases import expire_overdue, finish, release, renew
from crowdclean.storage import StoredStudy, TaskRecord


@lru_cache(maxsize=512)
def read_sheet(study: StoredStudy, model_id: int) -> Sheet:
    """What a model's workers are shown. It never changes."""
    with study.read() as transaction:
        return transaction.models.read_sheet(model_id)


def list_checks(study: StoredStudy, task: TaskRecord) -> list[str]:
    """The option that each of the task's attention checks asks for."""
    options = study.settings.wording.check_options
    n_checks = study.settings.crowd.attention_checks
    return [
        options[derive_seed(study.secret, task.id, number) % len(options)]
        for number in range(n_checks)
    ]


def order_sides(study: StoredStudy, task: TaskRecord) -> list[str]:
    """A trust task's two models, left then right, by lot."""
    return sorted(
        read_sheet(study, task.model_id).features,
        key=lambda model: derive_seed(study.settings.seed, task.id, model),
    )


def read_trust_choice(study: StoredStudy, worker_id: int, number: int, side: int) -> list[str]:
    """The vetoes that choosing a side amounts to: the model on the other one."""
    with study.read() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
    return (
        [model for position, model in enumerate(order_sides(study, task)) if position != side]
        if task
        else []
    )


def submit(
    study: StoredStudy,
    worker_id: int,
    number: int,
    vetoes: Collection[str],
    checks: Sequence[str] = (),
) -> TaskState:
    """Store a veto or a keep for every shown feature of the worker's task. A second submission changes nothing."""
    with study.write() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
        if task is None:
            raise NotFoundError(f"This worker has no task {number}.")
        if task.is_submitted:
            return task.state
        shown = read_sheet(study, task.model_id).features
        if unshown := set(vetoes).difference(shown):
            raise SubmissionError(
                f"{min(unshown)[:80]!r} was not shown in this task. Vote only on what is shown."
            )
        if study.settings.is_trust and len(set(vetoes)) != 1:
            raise SubmissionError("Choose one of the two models.")
        transaction.tasks.add_votes(
            task.id,
            {feature: Verdict.VETO if feature in vetoes else Verdict.KEEP for feature in shown},
        )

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

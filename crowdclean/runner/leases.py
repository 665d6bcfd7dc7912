"""Who gets which slot, and for how long."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from crowdclean.core.seeds import derive_seed
from crowdclean.core.states import Outcome, Stage, StudyState, TaskState
from crowdclean.storage import Node, StoredStudy, TaskRecord, Transaction, WorkerRecord


@dataclass(frozen=True)
class Assignment:
    """Where a worker stands. At the task stage without a task, they are waiting."""

    worker: WorkerRecord
    task: TaskRecord | None = None
    wait_left_seconds: float = 0
    has_worked: bool = False


def assign_task(study: StoredStudy, worker_id: int) -> Assignment:
    """What the worker should see now. At the task stage, it renews their lease or gives them a slot."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        if worker.stage is not Stage.TASK:
            return Assignment(worker)
        expire_overdue(transaction)
        latest = transaction.tasks.find_of_worker(worker_id)
        if latest and not latest.is_submitted:
            return Assignment(worker, renew(study, transaction, latest))

        if transaction.state is StudyState.RUNNING and (
            model := _choose_model(study, transaction, worker)
        ):
            if worker.waiting_since is not None:
                worker = transaction.workers.update(worker, waiting_since=None)
            return Assignment(
                worker,
                _lease(
                    study, transaction, worker, model, number=latest.number + 1 if latest else 1
                ),
            )

        if worker.waiting_since is None:
            worker = transaction.workers.update(worker, waiting_since=transaction.now)
        left = (
            (worker.waiting_since or 0) + 60 * study.settings.crowd.wait_minutes - transaction.now
        )
        if left > 0 and any(find_prospects(study, transaction, worker)):
            return Assignment(worker, wait_left_seconds=left, has_worked=latest is not None)
        return Assignment(finish(study, transaction, worker, worked=latest is not None))


def save_draft(
    study: StoredStudy, worker_id: int, number: int, draft: dict[str, list[str]]
) -> None:
    """Keep the ticks of an unfinished task, and renew its lease."""
    with study.write() as transaction:
        task = transaction.tasks.find_of_worker(worker_id, number)
        if task and not task.is_submitted:
            transaction.tasks.update(renew(study, transaction, task), draft=draft)


def stop_working(study: StoredStudy, worker_id: int) -> None:
    """End the turn of someone who has done a task and wants no more."""
    with study.write() as transaction:
        worker = transaction.workers.get(worker_id)
        latest = transaction.tasks.find_of_worker(worker_id)
        if worker.stage is Stage.TASK and latest and (latest.is_submitted or latest.number > 1):
            end_lease(transaction, worker)
            finish(study, transaction, worker, worked=True)


def finish(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, *, worked: bool
) -> WorkerRecord:
    stage = Stage.SURVEY if worked and study.settings.survey else Stage.EXIT
    return transaction.workers.update(
        worker, stage=stage, outcome=Outcome.DONE if worked else Outcome.FULL
    )


def renew(study: StoredStudy, transaction: Transaction, task: TaskRecord) -> TaskRecord:
    """Extend a lease. An expired one comes back if a slot of its model is free; either way, its worker may go on."""
    if task.state is TaskState.LEASED or (
        task.state is TaskState.EXPIRED and transaction.slots.take(task.model_id, task.id)
    ):
        return transaction.tasks.update(
            task, state=TaskState.LEASED, expires_at=_expiry(study, transaction), remark=None
        )
    return task


def release(
    transaction: Transaction, task: TaskRecord, state: TaskState, remark: str | None = None
) -> TaskRecord:
    transaction.slots.release(task.id)
    return transaction.tasks.update(task, state=state, remark=remark)


def end_lease(transaction: Transaction, worker: WorkerRecord, remark: str | None = None) -> bool:
    task = transaction.tasks.find_of_worker(worker.id)
    if task and task.state is TaskState.LEASED:
        release(transaction, task, TaskState.EXPIRED, remark)
        return True
    return False


def expire_overdue(transaction: Transaction) -> None:
    for task in transaction.tasks.list_overdue(transaction.now):
        release(transaction, task, TaskState.EXPIRED)


def list_unfinished(study: StoredStudy, transaction: Transaction) -> list[Node]:
    """The models that need workers now, or whose children will; earliest round first."""
    n_rounds = {arm.name: len(arm.branches) for arm in study.settings.arm}
    unfinished = transaction.slots.list_unfinished()
    return [node for node in unfinished if node.is_collecting or node.round < n_rounds[node.arm]]


def find_prospects(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord
) -> Iterator[Node]:
    """The unfinished models that could still give this worker a task."""
    if transaction.state is StudyState.CLOSED or worker.exclusion:
        return
    done = transaction.tasks.list_models(worker.id)
    own = {(arm, path) for arm, path in done.values()}
    above = {(arm, step) for arm, path in own for step in _list_steps(path)}
    for node in list_unfinished(study, transaction):
        if study.settings.crowd.same_path:
            if not (node.is_collecting and node.id in done):
                yield node
        elif (node.arm, node.path) not in above and own.isdisjoint(
            (node.arm, step) for step in _list_steps(node.path)
        ):
            yield node


@cache
def _list_steps(path: str) -> list[str]:
    """The paths of a model and its ancestors below the root: "3", "3.1" and "3.1.2" for "3.1.2"."""
    return list(accumulate(path.split("."), "{}.{}".format))


def _choose_model(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord
) -> Node | None:
    """The first open model of the arm with the least finished and live work; between equal arms, by lot."""
    first: dict[str, Node] = {}
    for node in find_prospects(study, transaction, worker):
        if node.is_open:
            first.setdefault(node.arm, node)
            if len(first) == len(study.settings.arm):
                break
    taken = transaction.slots.count_taken() if len(first) > 1 else {}

    def rank(node: Node) -> tuple[int, int]:
        return taken.get(node.arm, 0), derive_seed(
            study.settings.seed, worker.number, sum(taken.values()), node.arm
        )

    return min(first.values(), key=rank, default=None)


def _lease(
    study: StoredStudy, transaction: Transaction, worker: WorkerRecord, model: Node, *, number: int
) -> TaskRecord:
    times = {"leased_at": transaction.now, "expires_at": _expiry(study, transaction)}
    task = transaction.tasks.add(model_id=model.id, worker_id=worker.id, number=number, **times)
    taken = transaction.slots.take(model.id, task.id)
    assert taken
    return task


def _expiry(study: StoredStudy, transaction: Transaction) -> float:
    return transaction.now + 60 * study.settings.crowd.lease_minutes

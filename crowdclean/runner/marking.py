"""A team that marks a list. Each batch that it sends becomes a task and a model at once.

Batches take turns, as all writes to a study do. So the steps have one order, whoever sends them.
"""

from collections.abc import Iterable
from functools import lru_cache

from crowdclean.core.answers import Answer
from crowdclean.core.errors import NotFoundError, StudyError, SubmissionError
from crowdclean.core.states import ModelState, Stage, StudyState, TaskState
from crowdclean.runner.joining import make_key
from crowdclean.runner.leases import start_lease
from crowdclean.storage import ArmModel, StoredStudy, Transaction, WorkerRecord
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.mark.batches import Batch, combine_marks, find_undone, plan_undo

# The most marks in force under `focus`, which takes memory by the square of their number.
MAX_FOCUS_MARKS = 5000

MAX_NAME_LENGTH = 60
_MAX_ID_LENGTH = 100
_BATCH_ID = "batch"  # The field of a task's draft that holds the id which its sender gave it.


def join_team(
    study: StoredStudy, name: str | None = None, *, formerly: str | None = None
) -> WorkerRecord:
    """Return the member of the team with this name, who is added if new or without a name.

    Names are taken on trust. Whoever has the list's link can undo anybody's steps anyway. If the
    name is new and a member has the name `formerly`, that member takes it instead.
    """
    _require_list(study)
    name = " ".join((name or "").split()) or None
    if name and (len(name) > MAX_NAME_LENGTH or not name.isprintable()):
        raise SubmissionError(f"A name is plain text of up to {MAX_NAME_LENGTH} characters.")
    with study.write() as transaction:
        if name and (known := transaction.workers.find_participant(name)):
            return known
        if name and formerly and (known := transaction.workers.find_participant(formerly)):
            return transaction.workers.update(known, participant=name)
        now = transaction.now
        worker = transaction.workers.add(key=make_key(), participant=name, joined_at=now)
        return transaction.workers.update(worker, stage=Stage.TASK)


def send_marks(
    study: StoredStudy,
    worker_id: int,
    batch_id: str,
    *,
    veto: Iterable[str] = (),
    endorse: Iterable[str] = (),
    take_back: Iterable[str] = (),
) -> int:
    """Store a batch of marks as the next step, queue its model, and return the step's number.

    Args:
        study: The study.
        worker_id: Who sends.
        batch_id: Any text that this worker has not used for another batch. Sending it again
            changes nothing, and returns the same number.
        veto: The features that should not matter.
        endorse: Those that should.
        take_back: Those that are to have no mark again.

    Raises:
        SubmissionError: The marks do not fit the model. Nothing is stored.
        StudyError: The study takes no marks just now, or none from this worker.
    """
    vocabulary = read_vocabulary(study)
    form = {"veto": list(veto), "endorse": list(endorse), "keep": list(take_back)}
    with study.write() as transaction:
        if number := _find_sent(transaction, worker_id, batch_id):
            return number
        task_seed = (study.settings.seed, 0)  # A list draws no lots.
        kind = get_task_kind(study.settings)
        answers = kind.read_form(_make_content(study), form, task_seed, lambda: vocabulary)
        _require_room(study, transaction, Batch.read(answers))
        return _add_step(study, transaction, worker_id, batch_id, answers)


def undo_step(study: StoredStudy, worker_id: int, batch_id: str, number: int) -> int:
    """Add a step that leaves the marks as if an earlier one had not been sent. Return its number.

    Undoing an undo brings back what it undid. If the step is undone already, as when two people
    click at once, nothing is added, and the number is that of the step which undid it.

    Raises:
        NotFoundError: There is no such step in use.
        StudyError: The study takes no marks just now, or none from this worker.
    """
    _require_list(study)
    with study.write() as transaction:
        if sent := _find_sent(transaction, worker_id, batch_id):
            return sent
        batches = _read_batches(transaction)
        if number not in batches:
            raise NotFoundError(f"There is no step {number} to undo, or its worker is excluded.")
        if undone_by := find_undone(batches).get(number):
            return undone_by
        answers = plan_undo(batches, number).list_answers()
        return _add_step(study, transaction, worker_id, batch_id, answers)


@lru_cache(maxsize=8)
def read_vocabulary(study: StoredStudy) -> frozenset[str]:
    """Return the features that can be marked: all that the uncleaned model was trained on.

    Raises:
        StudyError: That model is not trained yet.
    """
    _require_list(study)
    with study.read() as transaction:
        root = _find_root(transaction)
        if root.state is ModelState.FAILED:
            raise StudyError(f"The first model failed to train. {root.error}")
        if root.training_id is None:
            raise StudyError("The first model is still being trained. Try again in a moment.")
        summaries = transaction.models.trainings.read_summaries({root.id: root.training_id})
    return frozenset(summaries[root.id].vocabulary)


def _require_list(study: StoredStudy) -> None:
    if not study.settings.is_open_ended:
        raise NotFoundError(f"{study.name} has no word list. `crowdclean clean` starts one.")


def _require_room(study: StoredStudy, transaction: Transaction, batch: Batch) -> None:
    if study.settings.arm[0].effect != "focus":
        return
    earlier = list(_read_batches(transaction).values())
    n_marks = len(combine_marks([*earlier, batch]))
    if n_marks > max(MAX_FOCUS_MARKS, len(combine_marks(earlier))):
        raise SubmissionError(
            f"That would make {n_marks:,} marks, and the model can learn from at most "
            f"{MAX_FOCUS_MARKS:,}. Mark fewer, or take some back."
        )


def _make_content(study: StoredStudy) -> CleanContent:
    """A step has no documents of its own."""
    return CleanContent((), study.settings.arm[0].can_endorse)


def _list_models(transaction: Transaction) -> list[ArmModel]:
    return [model for model in transaction.models.find() if isinstance(model, ArmModel)]


def _find_root(transaction: Transaction) -> ArmModel:
    return _list_models(transaction)[0]


def _read_batches(transaction: Transaction) -> dict[int, Batch]:
    """Return the batches in use, by the numbers of their steps and in order."""
    models = _list_models(transaction)
    rounds = {model.id: model.round for model in models}
    numbers = {task.id: rounds[task.model_id] for task in transaction.tasks.find()}
    batches = {}
    for work in transaction.tasks.read_arm_submissions(models[0].arm, models[-1].round):
        batches[numbers[work.task_id]] = Batch.read(work.answers)
    return batches


def _find_sent(transaction: Transaction, worker_id: int, batch_id: str) -> int | None:
    """Return the number of the step that the worker has sent under this id, if there is one."""
    if not 0 < len(batch_id) <= _MAX_ID_LENGTH or not batch_id.isprintable():
        raise SubmissionError(f"A batch needs an id of up to {_MAX_ID_LENGTH} plain characters.")
    for task in transaction.tasks.find():
        if task.worker_id == worker_id and task.draft.get(_BATCH_ID) == [batch_id]:
            return transaction.models.get_in_arm(task.model_id).round
    return None


def _add_step(
    study: StoredStudy,
    transaction: Transaction,
    worker_id: int,
    batch_id: str,
    answers: list[Answer],
) -> int:
    worker = transaction.workers.get(worker_id)
    if transaction.state is not StudyState.RUNNING:
        raise StudyError(f"The study is {transaction.state}. It takes marks once it is resumed.")
    if worker.exclusion:
        raise StudyError("You are excluded from this study, so it takes no marks from you.")

    models = _list_models(transaction)
    number = models[-1].round + 1
    content = _make_content(study)
    model_id = transaction.models.add_child(
        models[0], number, ModelState.READY, content, round=number
    )
    transaction.slots.add(model_id, 1)

    previous = transaction.tasks.find_of_worker(worker.id)
    n_earlier = previous.number if previous else 0
    task = start_lease(study, transaction, worker, model_id, n_earlier + 1)
    transaction.tasks.add_answers(task.id, answers)
    transaction.tasks.update(
        task, state=TaskState.ACCEPTED, submitted_at=transaction.now, draft={_BATCH_ID: [batch_id]}
    )
    return number

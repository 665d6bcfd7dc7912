"""Ending a round, at the researcher's word or the timer's."""

import logging

from crowdclean.core.states import ModelState, StudyState, TaskState
from crowdclean.runner.together.status import Round, find_round, read_status, require_together
from crowdclean.runner.together.timer import read_timer
from crowdclean.runner.together.unsent import cut_short, read_saved_marks
from crowdclean.storage import EventKind, StoredStudy, TaskRecord, Transaction

logger = logging.getLogger(__name__)


def move_on(study: StoredStudy, round: int) -> bool:
    """End this round, queue its models for training, and return whether that was done.

    Nothing happens unless it is the open round. So a second click, or a click just after the
    timer, cannot end the next round too. The saved marks of whoever is halfway are used.

    Raises:
        StudyError: The study does not have `together = true`.
    """
    require_together(study)
    with study.write() as transaction:
        current = find_round(study, transaction)
        if not current.is_open or current.number != round:
            return False
        _end_round(study, transaction, current, by_timer=False)
    return True


def describe_moving_on(study: StoredStudy) -> list[str]:
    """Return, in sentences, what ending the open round now would do."""
    require_together(study)
    with study.read() as transaction:
        current = find_round(study, transaction)
        if not current.is_open:
            return ["No round is open."]
        status = read_status(study, transaction)
        with_work = _list_work(study, transaction, current)

    sentences = [f"People who have sent their task: {status.n_sent} of {status.n_present}."]
    if n_halfway := sum(not task.is_submitted for task in with_work):
        sentences.append(f"People who are halfway, and whose saved marks are used: {n_halfway}.")
    n_idle = len(current.models) - len({task.model_id for task in with_work})
    if not with_work:
        sentences.append("There is no work to use, so the round would change nothing.")
    elif n_idle:
        sentences.append(f"Teams without any work, whose models stay as they are: {n_idle}.")
    return [*sentences, "A round that has ended cannot be opened again."]


def has_work(study: StoredStudy) -> bool:
    """Return whether the open round has work that ending it would use."""
    with study.read() as transaction:
        return bool(_list_work(study, transaction, find_round(study, transaction)))


def watch_timer(study: StoredStudy) -> None:
    """End the open round if its time is up. The server calls this every second.

    A round without any work stays open. Its timer is stopped, and starts afresh with the next task
    that is given out, or the first mark.
    """
    if not study.settings.crowd.round_minutes:
        return
    with study.read() as transaction:  # Most calls have nothing to do, and need not lock the study.
        if _find_due_event(study, transaction, find_round(study, transaction)) is None:
            return
    with study.write() as transaction:
        current = find_round(study, transaction)
        due = _find_due_event(study, transaction, current)
        if due is EventKind.ENDED_ROUND:
            _end_round(study, transaction, current, by_timer=True)
        elif due:
            transaction.record(due, round=current.number)
    if due is EventKind.STOPPED_TIMER:
        notice = "%s: the time for round %d ran out without any work, so the round stays open."
        logger.warning(notice, study.name, current.number)


def reset_timer(study: StoredStudy) -> None:
    """Give a round whose timer is running its whole time again. A server calls this as it starts.

    Nobody could work while no server ran, and nothing records for how long that was. The timer
    starts afresh as after a round without work, or at once if the round has some.
    """
    if not study.settings.crowd.round_minutes:
        return
    with study.write() as transaction:
        status = read_status(study, transaction)
        if status.deadline is not None:
            transaction.record(EventKind.STOPPED_TIMER, round=status.number, by_restart=True)


def _find_due_event(
    study: StoredStudy, transaction: Transaction, current: Round
) -> EventKind | None:
    if not current.is_open or transaction.state is not StudyState.RUNNING:
        return None
    timer = read_timer(study, transaction, current.number)
    if timer.is_started and timer.left_seconds > 0:
        return None
    if _list_work(study, transaction, current):
        return EventKind.ENDED_ROUND if timer.is_started else EventKind.STARTED_ROUND
    return EventKind.STOPPED_TIMER if timer.is_started else None


def _list_work(study: StoredStudy, transaction: Transaction, current: Round) -> list[TaskRecord]:
    """Return the round's accepted tasks, and those under way that have marks."""
    with_work = []
    for task in transaction.tasks.find_of_models([model.id for model in current.models]):
        if task.is_submitted:
            is_work = task.state is TaskState.ACCEPTED
        else:
            is_excluded = transaction.workers.get(task.worker_id).exclusion
            is_work = not is_excluded and bool(read_saved_marks(study, transaction, task))
        if is_work:
            with_work.append(task)
    return with_work


def _end_round(
    study: StoredStudy, transaction: Transaction, current: Round, *, by_timer: bool
) -> None:
    """A model whose team did nothing is queued too, and only inherits its parent's decisions."""
    model_ids = [model.id for model in current.models]
    for task in transaction.tasks.find_of_models(model_ids):
        if not task.is_submitted:
            cut_short(study, transaction, task)
    for model_id in model_ids:
        transaction.models.update(model_id, state=ModelState.READY)
    transaction.record(EventKind.ENDED_ROUND, round=current.number, by_timer=by_timer)

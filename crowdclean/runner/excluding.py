"""Excluding a worker and undoing that. A preview makes the act's own plan, and stores nothing."""

import re
from collections.abc import Iterable
from dataclasses import replace

from crowdclean.core.errors import StudyError
from crowdclean.runner.arranging import SOUND, arrange
from crowdclean.runner.costs import Cost, measure_cost
from crowdclean.runner.ledger import Ledger, read_ledger, write_changes
from crowdclean.storage import EventKind, StoredStudy, WorkerRecord

_NO_REASON = "no reason given"
_SHORTEST_ID = 3  # Anything shorter is more likely an ordinary word or number.


def can_regrow(study: StoredStudy) -> bool:
    """Return whether other people could do an excluded worker's tasks again."""
    return not (study.simulated or study.settings.is_open_ended or study.settings.crowd.together)


def preview_exclusion(study: StoredStudy, worker_name: str, *, regrow: bool = True) -> Cost:
    """Return what `exclude_worker` would cost now."""
    with study.read() as transaction:
        worker = transaction.workers.get_named(worker_name)
        before = read_ledger(study, transaction)
    after = _plan_exclusion(before, worker, _NO_REASON, regrow=regrow and can_regrow(study))
    return measure_cost(worker.name, before, after)


def exclude_worker(
    study: StoredStudy,
    worker_name: str,
    *,
    reason: str = "",
    regrow: bool = True,
    agreed: str | None = None,
) -> Cost:
    """Stop using a worker's answers, and return the cost. They stay stored, and the worker owed.

    The models that inherited the answers leave the curves. Models on other paths that learnt
    workers' reliability from the lost work are queued to be trained again without it.

    With `together` nothing is lost or grown again, and `regrow` makes no difference. The models
    that had the answers are trained again on everybody else's.

    Args:
        study: The study.
        worker_name: A pseudonym or a participant's id.
        reason: Kept with the worker and their tasks. Participants' ids in it become pseudonyms.
        regrow: Reopen the worker's slots, so that the tree grows again from there. Every model
            below then needs new workers. A simulated study and a team's list never regrow, and a
            model that has never had all its workers always does.
        agreed: The `digest` of the cost that the researcher was shown, if any.

    Raises:
        StudyError: The cost is no longer the one that was agreed. Nothing is changed.
    """
    regrow = regrow and can_regrow(study)
    with study.write() as transaction:
        worker = transaction.workers.get_named(worker_name)
        before = read_ledger(study, transaction)
        reason = _tidy_reason(reason, before.workers.values())
        after = _plan_exclusion(before, worker, reason, regrow=regrow)
        cost = measure_cost(worker.name, before, after)
        if cost.is_repeat:
            return cost
        _require_agreed(cost, agreed)
        write_changes(transaction, before, after)
        transaction.workers.update(worker, exclusion=reason)
        details = {"reason": reason, "regrow": regrow, "given_up": after.given_up[worker.id]}
        transaction.record(EventKind.EXCLUDED, worker.id, **details)
    return cost


def preview_restoration(study: StoredStudy, worker_name: str) -> Cost:
    """Return what `restore_worker` would cost now."""
    with study.read() as transaction:
        worker = transaction.workers.get_named(worker_name)
        before = read_ledger(study, transaction)
    return measure_cost(worker.name, before, _plan_restoration(before, worker))


def restore_worker(study: StoredStudy, worker_name: str, *, agreed: str | None = None) -> Cost:
    """Undo a worker's exclusion, and return the cost.

    Their tasks and the models on them come back as they were, except for what another exclusion
    keeps out. Work that has filled their slots since gives way, with the models on it. It comes
    back if the worker is excluded again.

    Raises:
        StudyError: The exclusion is not on record, or the cost is no longer the agreed one.
    """
    with study.write() as transaction:
        worker = transaction.workers.get_named(worker_name)
        before = read_ledger(study, transaction)
        after = _plan_restoration(before, worker)
        cost = measure_cost(worker.name, before, after)
        if cost.is_repeat:
            return cost
        _require_agreed(cost, agreed)
        write_changes(transaction, before, after)
        transaction.workers.update(worker, exclusion=None)
        transaction.record(EventKind.RESTORED, worker.id)
    return cost


def _plan_exclusion(ledger: Ledger, worker: WorkerRecord, reason: str, *, regrow: bool) -> Ledger:
    if worker.exclusion:
        return ledger
    workers = ledger.workers | {worker.id: replace(worker, exclusion=reason)}
    gives_up = not regrow and not ledger.settings.crowd.together
    task_ids = _list_tasks_of_full_models(ledger, worker) if gives_up else []
    given_up = ledger.given_up | {worker.id: task_ids}
    return arrange(replace(ledger, workers=workers, given_up=given_up))


def _list_tasks_of_full_models(ledger: Ledger, worker: WorkerRecord) -> list[int]:
    """Return the ids of the worker's sound tasks on models that have had all their workers."""
    task_ids = []
    for task in ledger.tasks:
        if task.worker_id != worker.id or task.state not in SOUND:
            continue
        model = ledger.models[task.model_id]
        if len(ledger.list_task_ids(model, *SOUND)) >= ledger.count_slots(model):
            task_ids.append(task.id)
    return task_ids


def _plan_restoration(ledger: Ledger, worker: WorkerRecord) -> Ledger:
    if not worker.exclusion:
        return ledger
    if worker.id not in ledger.given_up:
        raise StudyError(
            f"{worker.name} was excluded under crowdclean 0.1, which kept no record of what that "
            "changed. So it cannot be undone. Their votes are still in the export."
        )
    workers = ledger.workers | {worker.id: replace(worker, exclusion=None)}
    given_up = dict(ledger.given_up)
    del given_up[worker.id]
    return arrange(replace(ledger, workers=workers, given_up=given_up))


def _require_agreed(cost: Cost, agreed: str | None) -> None:
    if agreed is not None and agreed != cost.digest:
        raise StudyError(
            "The study has moved on, and the cost is no longer the one that you saw. "
            "Nothing was changed. Ask again to see the cost as it is now."
        )


def _tidy_reason(reason: str, workers: Iterable[WorkerRecord]) -> str:
    """Return the reason as it can be stored and exported: no export may name a participant."""
    reason = reason.replace("\0", "").strip()
    pseudonyms = {worker.participant or "": worker.name for worker in workers}
    for participant in sorted(pseudonyms, key=len, reverse=True):
        if len(participant) >= _SHORTEST_ID and participant in reason:
            whole_id = rf"(?<!\w){re.escape(participant)}(?!\w)"
            reason = re.sub(whole_id, pseudonyms[participant], reason)
    return reason or _NO_REASON

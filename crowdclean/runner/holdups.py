"""Telling the researcher why a study cannot go on by itself."""

from collections.abc import Sequence

from crowdclean.core.states import UNFINISHED, ModelState, Outcome, StudyState, TaskState
from crowdclean.runner.eligibility import Candidate
from crowdclean.runner.scheduling import is_in_queue, list_unfinished
from crowdclean.runner.together.sentences import explain_round_holdup
from crowdclean.runner.together.status import read_status
from crowdclean.settings.staffing import keeps_to_one_arm
from crowdclean.storage import ModelRecord, StoredStudy, TaskRecord, Transaction, WorkerRecord


def explain_holdup(
    study: StoredStudy,
    transaction: Transaction,
    models: Sequence[ModelRecord],
    tasks: Sequence[TaskRecord],
    workers: Sequence[WorkerRecord],
) -> str | None:
    """Return why an unfinished study stands still, or None if it is finished or moving.

    Nothing that is stored tells whether a simulation is moving, so it gets advice for either case.
    """
    states = {model.state for model in models}
    if states.isdisjoint(UNFINISHED):
        return None
    if transaction.state is not StudyState.RUNNING:
        return f"It is {transaction.state}, so it gives out no tasks. Resume it to go on."
    if study.simulated:
        return (
            "If this simulation was stopped, start a new one. "
            "Retrying trains its waiting models, but sends no more workers."
        )
    if study.settings.crowd.together:
        return explain_round_holdup(study.name, read_status(study, transaction))
    leases = [task for task in tasks if task.state is TaskState.LEASED]
    if ModelState.READY in states or any(task.is_held(transaction.now) for task in leases):
        return None
    if ModelState.COLLECTING not in states:
        return "All that is left depends on models that failed to train."

    suited = _list_suited(study, transaction, workers)
    if any(is_in_queue(transaction, worker) for worker in suited):
        return None
    # A lease that has run out frees its slot only when somebody next asks for a task.
    n_free = transaction.slots.count_free() + len(leases)
    sentences = [f"Nobody is at work. Free slots: {n_free}."]
    sentences += _describe_people(study, workers, suited)
    return " ".join(sentences)


def _list_suited(
    study: StoredStudy, transaction: Transaction, workers: Sequence[WorkerRecord]
) -> list[WorkerRecord]:
    """Return the workers who are under way or were turned away, and may fill a slot."""
    hopeful = []
    for worker in workers:
        has_left_queue = worker.waiting_since is not None
        if not worker.exclusion and (worker.outcome in (None, Outcome.FULL) or has_left_queue):
            hopeful.append(worker)
    models = list_unfinished(study, transaction)
    past = transaction.slots.list_past_tasks([worker.id for worker in hopeful])
    suited = []
    for worker in hopeful:
        own = past[worker.id]
        candidate = Candidate(study, transaction, worker, own)
        if len(own) < study.settings.crowd.tasks and any(map(candidate.can_work_on, models)):
            suited.append(worker)
    return suited


def _describe_people(
    study: StoredStudy, workers: Sequence[WorkerRecord], suited: Sequence[WorkerRecord]
) -> list[str]:
    n_sent_away = sum(worker.outcome is not None for worker in suited)
    n_under_way = len(suited) - n_sent_away
    sentences = []
    if n_under_way:
        sentences.append(f"People who have joined but not yet reached one: {n_under_way}.")
    if n_sent_away:
        sentences.append(
            f"People who left for want of a task, and can open their link again: {n_sent_away}."
        )
    if not suited:
        sentences.append("It needs new people.")
    if not suited and workers and study.settings.crowd.tasks > 1:
        sentences.append(_describe_rules(study))
    return sentences


def _describe_rules(study: StoredStudy) -> str:
    settings = study.settings
    if not settings.arm[0].pools_answers:
        rule = "two tasks in one arm"
    elif settings.crowd.same_path:
        rule = "two tasks for one model"
    else:
        rule = "two tasks on one path, the same task twice,"
    rules = f"Nobody may do {rule} or more than {settings.crowd.tasks} in all."
    if keeps_to_one_arm(settings.arm, settings.crowd):
        rules += " Each person stays in one arm."
    return rules

"""The crowd: who got how far, how long they took, and how reliable they were."""

from collections import Counter, defaultdict
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import Outcome, Stage, TaskState
from crowdclean.core.votes import Mark, select_opinions
from crowdclean.storage import TaskRecord, WorkerRecord
from crowdclean.tasks.aggregation import measure_reliability


class _WorkerRow(NamedTuple):
    worker: str
    stage: str
    outcome: str | None
    n_tasks: int
    minutes: float
    n_failed_checks: int
    reliability: float | None
    holds_slot: bool
    exclusion: str | None


class _MarkCounts(NamedTuple):
    n_vetoes: int | None = None
    n_endorsements: int | None = None
    n_unmarked: int | None = None


def tabulate_workers(snapshot: Snapshot) -> pd.DataFrame:
    """Return everyone who joined, by pseudonym, with a column for each survey question.

    `n_tasks`, `minutes` and the numbers of marks cover all the tasks that a worker sent, used or
    not. `n_vetoes` is missing unless they sent a cleaning task, and `n_endorsements` and
    `n_unmarked` unless they sent one with three answers.

    `reliability` is their estimated chance of voting with the likely truth, where 0.5 is guessing.
    It rests on their votes in use, except for features that they left unmarked when they could
    have endorsed them. If that leaves no vote, it is missing.
    """
    tasks_by_worker: dict[int, list[TaskRecord]] = defaultdict(list)
    for task in snapshot.tasks:
        tasks_by_worker[task.worker_id].append(task)
    reliability = _measure_overall_reliability(snapshot)
    questions = [entry.question for entry in snapshot.settings.survey]

    rows = []
    for worker in snapshot.workers.values():
        tasks = tasks_by_worker[worker.id]
        row = _describe_worker(worker, tasks, reliability.get(worker.name), snapshot.now)
        survey_answers = map(worker.survey.get, questions)
        rows.append((*row, *_count_marks(snapshot, tasks), *survey_answers))
    survey_columns = [f"survey: {question}" for question in questions]
    table = pd.DataFrame(rows, columns=[*_WorkerRow._fields, *_MarkCounts._fields, *survey_columns])
    return table.astype(dict.fromkeys(_MarkCounts._fields, "Int64"))


def _measure_overall_reliability(snapshot: Snapshot) -> dict[str, float]:
    """Average each worker's reliability over arms, by the number of opinions that they gave."""
    opinions_by_arm = []
    n_overall: Counter[str] = Counter()
    for arm in snapshot.settings.arm:
        opinions = select_opinions(snapshot.list_used_votes(arm.name), can_endorse=arm.can_endorse)
        opinions_by_arm.append(opinions)
        n_overall.update(vote.worker for vote in opinions)

    overall: dict[str, float] = defaultdict(float)
    for opinions in opinions_by_arm:
        n_in_arm = Counter(vote.worker for vote in opinions)
        for worker, reliability in measure_reliability(opinions).items():
            share_in_arm = n_in_arm[worker] / n_overall[worker]
            overall[worker] += share_in_arm * reliability
    return dict(overall)


def _count_marks(snapshot: Snapshot, tasks: list[TaskRecord]) -> _MarkCounts:
    sent = [task for task in tasks if task.is_submitted]
    if not sent or not snapshot.task_kind.retrains:
        return _MarkCounts()

    n_vetoes = 0
    of_three_answers: Counter[str] = Counter()
    for task in sent:
        marks = Counter(vote.mark for vote in snapshot.list_votes(task))
        n_vetoes += marks[Mark.VETO]
        arm = snapshot.settings.get_arm(snapshot.models[task.model_id].arm)
        if arm.can_endorse:
            of_three_answers += marks
    if not of_three_answers:
        return _MarkCounts(n_vetoes)
    return _MarkCounts(n_vetoes, of_three_answers[Mark.ENDORSE], of_three_answers[Mark.KEEP])


def _describe_worker(
    worker: WorkerRecord, tasks: list[TaskRecord], reliability: float | None, now: float
) -> _WorkerRow:
    durations = []
    n_failed_checks = 0
    holds_slot = False
    for task in tasks:
        if task.duration_seconds is not None:
            durations.append(task.duration_seconds)
        if task.state is TaskState.FAILED_CHECK:
            n_failed_checks += 1
        # An overdue lease is only marked as expired when someone next asks for a task.
        if task.state is TaskState.LEASED and task.expires_at > now:
            holds_slot = True

    outcome = worker.outcome.value if worker.outcome else None
    return _WorkerRow(
        worker=worker.name,
        stage=worker.stage.value,
        outcome=outcome,
        n_tasks=len(durations),
        minutes=round(sum(durations) / 60, 2),
        n_failed_checks=n_failed_checks,
        reliability=reliability,
        holds_slot=holds_slot,
        exclusion=worker.exclusion,
    )


def count_funnel(snapshot: Snapshot) -> dict[str, int]:
    """Return how many workers got how far, from joining to having work in the results."""
    consenting = list(filter(_has_consented, snapshot.workers.values()))
    submitted_tasks = [task for task in snapshot.tasks if task.is_submitted]
    return {
        "joined": len(snapshot.workers),
        "consented": len(consenting),
        "got a task": _count_workers(snapshot.tasks),
        "sent it": _count_workers(submitted_tasks),
        "work in use": _count_workers(snapshot.used_tasks),
    }


def _has_consented(worker: WorkerRecord) -> bool:
    if worker.stage is Stage.CONSENT or worker.outcome is Outcome.DECLINED:
        return False
    if worker.outcome is Outcome.FULL:
        # Someone who finds the study full on arrival never sees the consent form. Someone who
        # waited for a slot in vain had agreed to it.
        return worker.waiting_since is not None
    return True


def _count_workers(tasks: list[TaskRecord]) -> int:
    return len({task.worker_id for task in tasks})


def tabulate_key(snapshot: Snapshot) -> pd.DataFrame:
    """Return the participant id behind each pseudonym. No other table holds these ids."""
    rows = [(worker.name, worker.participant) for worker in snapshot.workers.values()]
    return pd.DataFrame(rows, columns=["worker", "participant"])

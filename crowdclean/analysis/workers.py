"""The crowd: how long each worker took, and how reliable they were."""

from collections import Counter, defaultdict
from typing import NamedTuple

import pandas as pd

from crowdclean.analysis.flags import flag_tasks
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import TaskState
from crowdclean.core.votes import Mark, select_opinions
from crowdclean.storage import TaskRecord, WorkerRecord
from crowdclean.tasks.aggregation.reliability import Reliability, measure_reliability

_GUESSING = 0.55  # A reliability below this is flagged.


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


class _Scrutiny(NamedTuple):
    n_compared: int
    flags: str | None


def tabulate_workers(snapshot: Snapshot) -> pd.DataFrame:
    """Return everyone who joined, by pseudonym, with a column for each survey question.

    `n_tasks`, `minutes` and the numbers of marks cover all the tasks that a worker sent, used or
    not. `n_vetoes` is missing unless they sent a cleaning task, and `n_endorsements` and
    `n_unmarked` unless they sent one with three answers.

    `reliability` rests on their votes in use on the `n_compared` features that others judged too.
    It is missing if those are too few. `flags` says why their work deserves a look, if it does.
    """
    tasks_by_worker: dict[int, list[TaskRecord]] = defaultdict(list)
    for task in snapshot.tasks:
        tasks_by_worker[task.worker_id].append(task)
    reliabilities = _measure_reliabilities(snapshot)
    task_flags = flag_tasks(snapshot)
    questions = snapshot.settings.survey

    rows = []
    for worker in snapshot.workers.values():
        tasks = tasks_by_worker[worker.id]
        reliability = reliabilities.get(worker.name, Reliability(None, 0))
        row = _describe_worker(snapshot, worker, tasks, reliability.value)
        scrutiny = _scrutinise(tasks, task_flags, reliability)
        survey_answers = [worker.survey.get(question.key) for question in questions]
        rows.append((*row, *_count_marks(snapshot, tasks), *scrutiny, *survey_answers))
    columns = [*_WorkerRow._fields, *_MarkCounts._fields, *_Scrutiny._fields]
    columns += [question.column for question in questions]
    types = {"reliability": "float64"} | dict.fromkeys(_MarkCounts._fields, "Int64")
    return _add_personas(snapshot, pd.DataFrame(rows, columns=columns).astype(types))


def _add_personas(snapshot: Snapshot, table: pd.DataFrame) -> pd.DataFrame:
    chat = snapshot.study.chat
    if chat is None or not chat.personas:
        return table
    seed = snapshot.study.settings.seed
    numbers = [worker.number for worker in snapshot.workers.values()]
    return table.assign(persona=[chat.choose_persona(seed, number) for number in numbers])


def _measure_reliabilities(snapshot: Snapshot) -> dict[str, Reliability]:
    if snapshot.settings.is_open_ended:  # A team sees each other's marks.
        return {}
    opinions_by_arm = []
    for arm in snapshot.settings.arm:
        votes = snapshot.list_used_votes(arm.name)
        opinions_by_arm.append(select_opinions(votes, can_endorse=arm.can_endorse))
    return measure_reliability(opinions_by_arm)


def _scrutinise(
    tasks: list[TaskRecord], task_flags: dict[int, str], reliability: Reliability
) -> _Scrutiny:
    flags = sorted({task_flags[task.id] for task in tasks if task.id in task_flags})
    if reliability.value is not None and reliability.value < _GUESSING:
        flags.append("no better than guessing")
    return _Scrutiny(reliability.n_compared, "; ".join(flags) or None)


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
    snapshot: Snapshot, worker: WorkerRecord, tasks: list[TaskRecord], reliability: float | None
) -> _WorkerRow:
    n_failed_checks = 0
    holds_slot = False
    for task in tasks:
        if task.state is TaskState.FAILED_CHECK:
            n_failed_checks += 1
        if task.is_held(snapshot.now):
            holds_slot = True

    outcome = worker.outcome.value if worker.outcome else None
    return _WorkerRow(
        worker=worker.name,
        stage=worker.stage.value,
        outcome=outcome,
        n_tasks=sum(task.is_submitted for task in tasks),
        minutes=round(snapshot.sum_minutes(tasks), 2),
        n_failed_checks=n_failed_checks,
        reliability=reliability,
        holds_slot=holds_slot,
        exclusion=worker.exclusion,
    )


def tabulate_key(snapshot: Snapshot) -> pd.DataFrame:
    """Return the participant id behind each pseudonym. No other table holds these ids."""
    rows = [(worker.name, worker.participant) for worker in snapshot.workers.values()]
    return pd.DataFrame(rows, columns=["worker", "participant"])

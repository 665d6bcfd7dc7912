"""The crowd: who got how far, how long they took, and how reliable they were."""

from collections import defaultdict

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import Outcome, Stage, TaskState
from crowdclean.storage import TaskRecord
from crowdclean.tasks.aggregation import measure_reliability


def tabulate_workers(snapshot: Snapshot) -> pd.DataFrame:
    tasks: dict[int, list[TaskRecord]] = defaultdict(list)
    for task in snapshot.tasks:
        tasks[task.worker_id].append(task)
    reliability: dict[str, float] = {}
    for arm in snapshot.settings.arm:
        reliability |= measure_reliability(snapshot.list_used_votes(arm.name))
    rows = []
    questions = [each.question for each in snapshot.settings.survey]
    for worker in snapshot.workers.values():
        own = tasks[worker.id]
        seconds = [task.duration_seconds for task in own if task.duration_seconds is not None]
        rows.append(
            (
                worker.name,
                worker.stage.value,
                worker.outcome and worker.outcome.value,
                len(seconds),
                round(sum(seconds) / 60, 2),
                sum(task.state is TaskState.FAILED_CHECK for task in own),
                reliability.get(worker.name),
                any(
                    task.state is TaskState.LEASED and task.expires_at > snapshot.now
                    for task in own
                ),
                worker.exclusion,
                *map(worker.survey.get, questions),
            )
        )
    columns = [
        "worker",
        "stage",
        "outcome",
        "n_tasks",
        "minutes",
        "n_failed_checks",
        "reliability",
        "holds_slot",
        "exclusion",
    ]
    return pd.DataFrame(rows, columns=columns + [f"survey: {question}" for question in questions])


def count_funnel(snapshot: Snapshot) -> dict[str, int]:
    """How many workers reached each step."""
    workers = snapshot.workers.values()
    started = {task.worker_id for task in snapshot.tasks}
    turned_away = {w.id for w in workers if w.outcome is Outcome.FULL and w.waiting_since is None}
    return {
        "joined": len(workers),
        "consented": sum(
            w.stage is not Stage.CONSENT
            and w.outcome is not Outcome.DECLINED
            and w.id not in turned_away
            for w in workers
        ),
        "got a task": len(started),
        "sent it": len({task.worker_id for task in snapshot.tasks if task.is_submitted}),
        "work in use": len({task.worker_id for task in snapshot.used_tasks}),
    }


def tabulate_key(snapshot: Snapshot) -> pd.DataFrame:
    """Which participant is behind each pseudonym."""
    return pd.DataFrame(
        [(each.name, each.participant) for each in snapshot.workers.values()],
        columns=["worker", "participant"],
    )

"""What the section on the workers shows."""

from dataclasses import dataclass

from crowdclean.analysis.funnel import tabulate_funnel
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.workers import tabulate_workers
from crowdclean.report.rows import Row, list_rows


@dataclass(frozen=True)
class WorkersSection:
    """Who took part, and how far they got.

    Attributes:
        funnel: The rows of the `funnel` table.
        median_minutes: The median time on tasks of those who sent one, or None if nobody has.
        rows: The rows of the `workers` table.
        arms: The arms in which each worker has had a task, by pseudonym.
        can_endorse: Whether the workers of any arm have three answers.
    """

    funnel: list[Row]
    median_minutes: float | None
    rows: list[Row]
    arms: dict[str, list[str]]
    can_endorse: bool


def describe_workers(snapshot: Snapshot) -> WorkersSection:
    """Return the section on the workers."""
    workers = tabulate_workers(snapshot)
    minutes = workers.loc[workers["n_tasks"] > 0, "minutes"].dropna()
    return WorkersSection(
        funnel=list_rows(tabulate_funnel(snapshot)),
        median_minutes=None if minutes.empty else minutes.median(),
        rows=list_rows(workers),
        arms=_list_arms_by_worker(snapshot),
        can_endorse=any(arm.can_endorse for arm in snapshot.settings.arm),
    )


def _list_arms_by_worker(snapshot: Snapshot) -> dict[str, list[str]]:
    arms: dict[str, set[str]] = {worker.name: set() for worker in snapshot.workers.values()}
    for task in snapshot.tasks:
        arms[snapshot.workers[task.worker_id].name].add(snapshot.models[task.model_id].arm)
    return {worker: sorted(names) for worker, names in arms.items()}

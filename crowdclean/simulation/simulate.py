"""From a study file to simulated results."""

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from crowdclean.runner.executors import open_executor
from crowdclean.simulation.run import run_simulation
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.study.loading import load_study
from crowdclean.study.prepared import PreparedStudy


def simulate(
    study: Any,
    *,
    db: str | Path | None = IN_MEMORY,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Results:
    """Run a study with simulated workers. It is kept in memory unless `db` is given, and never touches a live study.

    Args:
        study: What `load_study` takes.
        jobs: The number of local processes. Default: one a core.
        scheduler: The address of a Dask scheduler, to use in their place.
        on_progress: Called with the number of models grown, and the number there will be.
    """
    with open_executor(jobs, scheduler) as executor:
        study = load_study(study)
        settings, prepared = study.settings, PreparedStudy(study).warm_up()
        total = sum(sum(arm.n_models) for arm in settings.arm) + sum(
            gold.accuracy is None for gold in settings.gold
        )
        done = count(1)
        stored = run_simulation(
            study, prepared, db, executor, lambda: on_progress(next(done), total)
        )
    return Results(Snapshot(stored), prepared)

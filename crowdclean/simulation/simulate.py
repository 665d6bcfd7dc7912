"""Running a study with simulated workers, from its study file to its results."""

from collections.abc import Callable
from itertools import count
from pathlib import Path

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.results import Results
from crowdclean.runner.executors import open_executor
from crowdclean.settings import Settings
from crowdclean.simulation.run import run_simulation
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.study.loading import StudySource, load_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.rehearsal import rehearse


def simulate(
    study: StudySource,
    *,
    db: str | Path | None = IN_MEMORY,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Results:
    """Run a study with simulated workers, and return its results.

    The workers behave as the study's `[simulate]` section says. Their votes follow from the
    study's seed, so the results are the same however many processes train the models.

    If the study has `[simulate.chat]`, that chat model is sent the workers' pages and answers them.
    The results are then tagged "model workers".

    Args:
        study: A study file's path, a shipped study's name, a dictionary or a `Study`, as for
            `load_study`.
        db: A database's URL or an SQLite file in which to store the run, or None for the default
            database. If it is left out, the run is kept in memory. A run is stored under a name
            of its own, such as "demo.simulated", and never touches a live study.
        jobs: The number of local processes that train models. The default is one for each core.
        scheduler: The address of a Dask scheduler, to use instead of local processes.
        on_progress: Called after each model, with the number of models trained so far and the
            number that there will be.

    Raises:
        CrowdcleanError: The study cannot be loaded, a model fails to train, no simulated
            worker passes the study's checks, or the chat model cannot finish the study.

    Example:
        >>> import crowdclean
        >>> study = {
        ...     "name": "first",
        ...     "data": {"dataset": "demo"},
        ...     "arm": [{"name": "crowd", "branches": [2, 1], "explainer": "contributions"}],
        ... }
        >>> results = crowdclean.simulate(study, jobs=1)
        >>> results.name
        'first.simulated'
        >>> results.models["round"].tolist()
        [0, 1, 1, 2, 2]
    """
    with open_executor(jobs, scheduler) as executor:
        study = load_study(study)
        prepared = PreparedStudy(study).warm_up()
        rehearse(prepared)
        n_models = _count_models(study.settings)
        n_trained = count(1)

        def report_progress() -> None:
            on_progress(next(n_trained), n_models)

        if study.settings.simulate.chat:
            from crowdclean.simulation.chat.run import run_model_workers  # It loads the web app.

            stored = run_model_workers(study, prepared, db, executor, report_progress)
        else:
            stored = run_simulation(study, prepared, db, executor, report_progress)
    return Results(Snapshot(stored), prepared)


def _count_models(settings: Settings) -> int:
    n_models = sum(sum(arm.n_models) for arm in settings.arm)
    n_models += len(settings.trained_gold)
    if settings.encoder:
        n_models += 1  # The baseline on the encoder's own vectors.
    if settings.recorded.original:
        n_models += 1
    return n_models

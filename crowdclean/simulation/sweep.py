"""Many simulations of one study, to choose a design before any money is spent."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST, Dataset, Split
from crowdclean.core.errors import SettingsError
from crowdclean.runner.executors import Executor, InlineExecutor, open_executor
from crowdclean.settings import Settings
from crowdclean.simulation.run import run_simulation
from crowdclean.simulation.summary import estimate_power, summarise_runs
from crowdclean.simulation.variations import Variation, list_variations
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.study.loading import Study, StudySource, load_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.rehearsal import rehearse
from crowdclean.tasks.evidence import Findings

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sweep:
    """What `sweep` found, as three tables.

    All are about accuracy on the first out-of-domain split. Without one they are about "test".
    In a trust study they have `share_right` in place of `accuracy`, and set it against "chance".
    Each table starts with a column for each varied key, and ends with `origin`, which says
    "simulated".

    Attributes:
        runs: One row for each combination of values, `seed`, `arm` and `round`. It has the mean
            `accuracy` of the round's models, and `n_tasks`, the arm's tasks up to that round.
        summary: The same over all seeds: the mean `accuracy`, the `lowest` and the `highest`.
        power: One row for each comparison of an arm's last round `against` the uncleaned model,
            a gold standard, another arm or a baseline that needs no crowd; `kind` says which,
            as start, gold, arm or baseline. `difference` is the mean difference in accuracy.
            `power` is the share of the `n_seeds` runs in which the arm was clearly above, and
            `low` and `high` are its 95% interval. `harm` is the share in which it was clearly
            below. These four are NaN where there is no verdict: for an arm with a single
            first-round path, and in a study with no out-of-domain split.
    """

    runs: pd.DataFrame
    summary: pd.DataFrame
    power: pd.DataFrame


def sweep(
    study: StudySource,
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 10,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Sweep:
    """Simulate a study under many settings and seeds, to see what each design would find.

    The documents and their splits stay the same throughout, and nothing is stored.

    Args:
        study: A study file's path, a shipped study's name, a dictionary or a `Study`, as for
            `load_study`.
        vary: The values to try for each key, such as `{"workers": [1, 3], "error": [0.1, 0.3]}`.
            Every combination is run. A key belongs to `[simulate]`, to `[crowd]` or to an arm,
            and changes every arm. With an arm's name before it, as in "lime.error", it changes
            only that arm. It may name its section, as in "simulate.error". Without `vary`, only
            the seed changes.
        seeds: The number of runs of each combination. Their seeds count up from the study's own.
        jobs: The number of local processes. The default is one for each core.
        scheduler: The address of a Dask scheduler, to use instead of local processes.
        on_progress: Called after each run, with the number of runs done and the number in all.

    Raises:
        CrowdcleanError: The study cannot be loaded or simulated, a key cannot be varied, or a
            value does not suit the study.

    Example:
        >>> import crowdclean
        >>> study = {
        ...     "name": "first",
        ...     "data": {"dataset": "demo"},
        ...     "arm": [{"name": "crowd", "branches": [2], "explainer": "contributions"}],
        ... }
        >>> swept = crowdclean.sweep(study, {"workers": [1, 3]}, seeds=2, jobs=1)
        >>> swept.summary[["workers", "round", "n_tasks"]]
           workers  round  n_tasks
        0        1      0        0
        1        1      1        2
        2        3      0        0
        3        3      1        6
    """
    vary = dict(vary or {})
    if seeds < 1 or not all(vary.values()):
        raise SettingsError("A sweep needs at least one seed, and at least one value for each key.")

    with open_executor(jobs, scheduler) as executor:
        study = load_study(study)
        variations = list_variations(study, vary, seeds)
        if study.settings.main_split == TEST:
            logger.warning("Without an out-of-domain set there is no verdict, and so no power.")
        prepared = PreparedStudy(study)
        # The seed does not matter to warming up, so one run of each combination is enough.
        for variation in variations[::seeds]:
            prepared.with_settings(variation.settings).warm_up()
        rehearse(prepared)

        finished = []
        for tables in _run_all(executor, prepared, variations):
            finished.append(tables)
            on_progress(len(finished), len(variations))
    return _combine(finished, list(vary))


def _run_all(
    executor: Executor, prepared: PreparedStudy, variations: Sequence[Variation]
) -> Iterator[Findings]:
    """Yield the tables of each variation's run, in order."""
    shared = executor.share(prepared)
    futures: Iterable[Future[Findings]] = (
        executor.submit(_run_one, shared, variation.settings) for variation in variations
    )
    # Several processes need all runs at once to stay busy. A single one may do each run as it is
    # submitted, so it gets them one by one, and progress is reported in between.
    if executor.capacity != 1:
        futures = list(futures)
    for variation, future in zip(variations, futures, strict=True):
        measures, tests = future.result()
        yield Findings(_label_rows(measures, variation), _label_rows(tests, variation))


def _run_one(prepared: PreparedStudy, settings: Settings) -> Findings:
    study = Study(settings, _blank_dataset(prepared.dataset), prepared.folder)
    stored = run_simulation(study, prepared.with_settings(settings), IN_MEMORY, InlineExecutor())
    with stored.store:
        snapshot = Snapshot(stored)
        measures, tests = snapshot.task_kind.list_findings(SnapshotEvidence(snapshot))
    if settings.main_split == TEST:
        tests = tests.assign(verdict=None)
    return Findings(_add_tasks(measures, settings), tests)


def _blank_dataset(dataset: Dataset) -> Dataset:
    """Return the documents' ids and labels without their contents.

    A run trains on the prepared study, and its database is thrown away. So storing and hashing
    the contents would only cost time.
    """
    held_out = {name: _blank_split(split) for name, split in dataset.held_out.items()}
    return Dataset(_blank_split(dataset.train), held_out)


def _blank_split(split: Split) -> Split:
    return replace(split, contents=("",) * len(split))


def _add_tasks(measures: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Return each arm and round's figure, beside the tasks that it took to get there."""
    n_tasks = []
    for row in measures.itertuples():
        n_tasks.append(settings.get_arm(row.arm).count_slots(row.round))
    figure = measures.columns[-1]
    return measures.assign(n_tasks=n_tasks)[["arm", "round", "n_tasks", figure]]


def _label_rows(table: pd.DataFrame, variation: Variation) -> pd.DataFrame:
    """Return the table with the run's varied values and its seed as the first columns."""
    labels = {key: _as_cell(value) for key, value in variation.changes.items()}
    labels["seed"] = variation.settings.seed
    labelled = table.assign(**labels)
    return labelled[[*labels, *table.columns]]


def _as_cell(value: Any) -> Any:
    # Pandas would spread a list over the rows, and would leave None out of every group.
    if value is None or isinstance(value, list | tuple):
        return str(value)
    return value


def _combine(finished: Sequence[Findings], keys: Sequence[str]) -> Sweep:
    runs = pd.concat([findings.measures for findings in finished], ignore_index=True)
    tests = pd.concat([findings.tests for findings in finished], ignore_index=True)
    return Sweep(
        runs=runs.assign(origin="simulated"),
        summary=summarise_runs(runs, keys).assign(origin="simulated"),
        power=estimate_power(tests, keys).assign(origin="simulated"),
    )

"""The runs of a sweep, and what is kept of each."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST, Dataset, Split
from crowdclean.runner.executors import Executor, InlineExecutor
from crowdclean.settings import Settings
from crowdclean.simulation.planning.samples import take_samples
from crowdclean.simulation.run import run_simulation
from crowdclean.simulation.variations import Variation
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.study.loading import Study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.evidence import Sample


class Run(NamedTuple):
    """What is kept of one run.

    Attributes:
        measures: As in `Findings`, after columns for the varied values and the seed.
        tests: Likewise.
        samples: The results of its paths, if a plan is to be made from them.
        n_people: The workers whose work is in use.
        n_recruits: Those who took a task, including any who left or failed a check.
    """

    measures: pd.DataFrame
    tests: pd.DataFrame
    samples: list[Sample]
    n_people: int
    n_recruits: int


def lacks_ood(settings: Settings) -> bool:
    """Return whether a study gets no verdict, since its task needs an out-of-domain set."""
    return settings.main_split == TEST and get_task_kind(settings).needs_ood


def run_all(
    executor: Executor, prepared: PreparedStudy, variations: Sequence[Variation], *, for_plan: bool
) -> Iterator[Run]:
    """Yield each variation's run, in order."""
    shared = executor.share(prepared)
    run_one = partial(_run_one, for_plan=for_plan)
    futures: Iterable[Future[Run]] = (
        executor.submit(run_one, shared, variation) for variation in variations
    )
    # Several processes need all runs at once to stay busy. A single one may do each run as it is
    # submitted, so it gets them one by one, and progress is reported in between.
    if executor.capacity != 1:
        futures = list(futures)
    for future in futures:
        yield future.result()


def _run_one(prepared: PreparedStudy, variation: Variation, *, for_plan: bool) -> Run:
    settings = variation.settings
    study = Study(settings, _blank_dataset(prepared.dataset), prepared.folder)
    stored = run_simulation(study, prepared.with_settings(settings), IN_MEMORY, InlineExecutor())
    with stored.store:
        snapshot = Snapshot(stored)
        measures, tests = snapshot.task_kind.list_findings(SnapshotEvidence(snapshot))
        samples = take_samples(snapshot) if for_plan else []
    if lacks_ood(settings):
        tests = tests.assign(verdict=None)
    labels = variation.changes | {"seed": settings.seed}
    return Run(
        measures=label_rows(_add_tasks(measures, settings), labels),
        tests=label_rows(tests, labels),
        samples=samples,
        n_people=len({task.worker_id for task in snapshot.used_tasks}),
        n_recruits=len({task.worker_id for task in snapshot.tasks}),
    )


def _blank_dataset(dataset: Dataset) -> Dataset:
    """Return the data set without its documents' contents.

    A run trains on the prepared study, and its database is thrown away. So storing and hashing
    the contents would only cost time.
    """
    held_out = {name: _blank_split(split) for name, split in dataset.held_out.items()}
    unlabelled = dataset.unlabelled and _blank_split(dataset.unlabelled)
    train = _blank_split(dataset.train)
    return replace(dataset, train=train, held_out=held_out, unlabelled=unlabelled)


def _blank_split(split: Split) -> Split:
    return replace(split, contents=("",) * len(split))


def _add_tasks(measures: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Return each arm and round's figure, beside the tasks that it took to get there."""
    n_tasks = []
    for row in measures.itertuples():
        n_tasks.append(settings.count_tasks(row.arm, row.round))
    figure = measures.columns[-1]
    return measures.assign(n_tasks=n_tasks)[["arm", "round", "n_tasks", figure]]


def label_rows(table: pd.DataFrame, labels: Mapping[str, Any]) -> pd.DataFrame:
    """Return the table with a first column for each of these values."""
    labelled = table.assign(**{key: _as_cell(value) for key, value in labels.items()})
    return labelled[[*labels, *table.columns]]


def _as_cell(value: Any) -> Any:
    # Pandas would spread a list over the rows, and would leave None out of every group.
    if value is None or isinstance(value, list | tuple):
        return str(value)
    return value

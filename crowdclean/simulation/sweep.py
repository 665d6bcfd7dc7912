"""Many simulations of one study, to choose a design before any money is spent."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.runner.executors import open_executor
from crowdclean.simulation.planning.adopting import adopt_crowds
from crowdclean.simulation.planning.answer import write_caveats, write_doubt, write_needs
from crowdclean.simulation.planning.needs import Need, list_needs, require_plannable
from crowdclean.simulation.runs import Run, label_rows, lacks_ood, run_all
from crowdclean.simulation.summary import estimate_power, summarise_runs
from crowdclean.simulation.variations import Variation, list_values, list_variations
from crowdclean.storage import Store
from crowdclean.study.loading import StudySource, load_study
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.rehearsal import rehearse

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sweep:
    """What `sweep` found, as tables.

    The first three are about accuracy on the first out-of-domain split, or else on "test". Where
    the model is not retrained, they have the task's own figure, such as `share_right`, in place of
    `accuracy`. All but `crowds` start with a column for each varied key, and end with `origin`,
    which says "simulated".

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
            first-round path, and in a study that lacks the out-of-domain split that it needs.
        needed: Empty unless a `power` was asked for. One row for each combination and each
            comparison of an `outcome` in an `arm` `against` another, with the `difference` that
            the runs show. That power takes `n_paths` first-round paths in each arm, and so
            `n_people` in all, whose rewards come to `cost`. `n_recruits` adds those who leave or
            fail a check. `power` is the power at that size, and `low` and `high` are the 95%
            interval of its simulation error. If no size will do, these are missing, and `obstacle`
            says why.
        crowds: Empty without a `pilot`. The `estimate` of each `trait` of each `arm`'s crowd, with
            its 95% interval from `low` to `high`, from `n_workers`. `origin` says who they were.
        answer: `needed` in sentences, one a line, and what they rest on.
    """

    runs: pd.DataFrame
    summary: pd.DataFrame
    power: pd.DataFrame
    needed: pd.DataFrame = field(default_factory=pd.DataFrame)
    crowds: pd.DataFrame = field(default_factory=pd.DataFrame)
    answer: str = ""


def sweep(
    study: StudySource,
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 10,
    power: float | None = None,
    pilot: str | None = None,
    db: str | Path | None = None,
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
        power: Also find how many people give this chance of a clear result, such as 0.8. No more
            runs are made for that: studies of other sizes are drawn from these runs' paths.
        pilot: The name of a stored cleaning study. Each arm's crowd is then estimated from the
            votes in the pilot's arm of the same name, before `vary` is applied.
        db: The pilot's database, as for `open_results`.
        jobs: The number of local processes. The default is one for each core.
        scheduler: The address of a Dask scheduler, to use instead of local processes.
        on_progress: Called after each run, with the number of runs done and the number in all.

    Raises:
        CrowdcleanError: The study cannot be loaded or simulated, a key cannot be varied, a
            value does not suit the study, or the pilot is too small.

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
    vary = {key: list_values(key, values) for key, values in (vary or {}).items()}
    if seeds < 1 or not all(vary.values()):
        raise SettingsError("A sweep needs at least one seed, and at least one value for each key.")

    with open_executor(jobs, scheduler) as executor:
        study = load_study(study)
        prepared = PreparedStudy(study)
        adoption = None
        if pilot is not None:
            with Store(db, create=False) as store:
                adoption = adopt_crowds(study, prepared, Snapshot(store.find_study(pilot)))
            study = adoption.study
        variations = list_variations(study, vary, seeds)
        designs = variations[::seeds]
        if power is not None:
            require_plannable([design.settings for design in designs], seeds, power)
        if lacks_ood(study.settings):
            logger.warning("Without an out-of-domain set there is no verdict on the models.")
        # The seed does not matter to warming up, so one run of each combination is enough.
        for design in designs:
            prepared.with_settings(design.settings).warm_up()
        rehearse(prepared)

        finished = []
        for run in run_all(executor, prepared, variations, for_plan=power is not None):
            finished.append(run)
            on_progress(len(finished), len(variations))

    swept = _combine(finished, list(vary))
    if power is not None:
        swept = _add_plan(swept, designs, finished, power)
    if adoption:
        answer = f"{swept.answer}\n{adoption.caveat}".strip()
        swept = replace(swept, crowds=adoption.crowds, answer=answer)
    return swept


def _combine(finished: Sequence[Run], keys: Sequence[str]) -> Sweep:
    runs = pd.concat([run.measures for run in finished], ignore_index=True)
    tests = pd.concat([run.tests for run in finished], ignore_index=True)
    return Sweep(
        runs=runs.assign(origin="simulated"),
        summary=summarise_runs(runs, keys).assign(origin="simulated"),
        power=estimate_power(tests, keys).assign(origin="simulated"),
    )


def _add_plan(
    swept: Sweep, designs: Sequence[Variation], finished: Sequence[Run], power: float
) -> Sweep:
    """Return the sweep with the people that each design needs. Its runs stand together."""
    n_seeds = len(finished) // len(designs)
    tables = []
    lines = []
    all_needs = []
    for number, design in enumerate(designs):
        runs = finished[number * n_seeds : (number + 1) * n_seeds]
        needs = list_needs(design.settings, runs, power)
        tables.append(label_rows(pd.DataFrame(needs, columns=Need._fields), design.changes))
        lines += write_needs(needs, design.settings, design.changes, power)
        all_needs += needs
    lines += write_doubt(all_needs, power)
    lines += write_caveats(designs[0].settings)

    counts = dict.fromkeys(["n_paths", "n_people", "n_recruits"], "Int64")
    needed = pd.concat([table.astype(counts) for table in tables], ignore_index=True)
    return replace(swept, needed=needed.assign(origin="simulated"), answer="\n".join(lines))

"""Many simulations of one study, to choose a design before any money is spent."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import pandas as pd

from crowdclean.analysis.curves import tabulate_comparisons, tabulate_curves
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import Dataset, Split
from crowdclean.core.errors import SettingsError
from crowdclean.core.intervals import bound_share
from crowdclean.core.values import BETTER, ONE_PATH, WORSE
from crowdclean.runner.executors import InlineExecutor, open_executor
from crowdclean.settings import Arm, Crowd, Settings, Simulate, parse_settings
from crowdclean.settings.section import Section
from crowdclean.simulation.run import run_simulation
from crowdclean.storage.engine import IN_MEMORY
from crowdclean.study.loading import Study, load_study, require_suitable
from crowdclean.study.prepared import PreparedStudy
from crowdclean.tasks import get_task_kind

_SECTIONS: dict[str, type[Section]] = {"arm": Arm, "simulate": Simulate, "crowd": Crowd}


@dataclass(frozen=True)
class Sweep:
    """Simulated results for accuracy on the main split. Each table starts with one column for each varied key."""

    runs: pd.DataFrame  # One row for each setting, seed, arm and round.
    summary: pd.DataFrame  # The same over seeds: mean, lowest and highest.
    power: pd.DataFrame  # For each comparison in the last round, the share of seeds in which it was a clear difference.


def sweep(
    study: Any,
    vary: Mapping[str, Sequence[Any]] | None = None,
    *,
    seeds: int = 10,
    jobs: int | None = None,
    scheduler: str | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Sweep:
    """Simulate every combination of the values in `vary`, each with `seeds` seeds.

    Its keys are those of an arm, which change every arm, or of `[simulate]` or `[crowd]`: `{"workers": [1, 3],
    "error": [0.1, 0.3]}`. The documents stay the same throughout.
    """
    vary = dict(vary or {})
    if seeds < 1 or not all(vary.values()):
        raise SettingsError("A sweep needs at least one seed, and at least one value for each key.")
    with open_executor(jobs, scheduler) as executor:
        study = load_study(study)
        points = [dict(zip(vary, values, strict=True)) for values in product(*vary.values())]
        runs = [
            (point, _change(study, point, study.settings.seed + step))
            for point in points
            for step in range(seeds)
        ]
        prepared = PreparedStudy(study)
        for _, settings in runs[::seeds]:
            prepared.with_settings(settings).warm_up()
        shared = executor.share(prepared)
        futures = (executor.submit(_run, shared, settings) for _, settings in runs)
        curves, comparisons = list[pd.DataFrame](), list[pd.DataFrame]()
        for (point, settings), future in zip(
            runs, futures if executor.capacity == 1 else list(futures), strict=True
        ):
            labels = {
                key: str(value) if isinstance(value, list | tuple) or value is None else value
                for key, value in point.items()
            }
            for tables, table in zip((curves, comparisons), future.result(), strict=True):
                tables.append(table.assign(**labels, seed=settings.seed)[[*labels, "seed", *table]])
            on_progress(len(curves), len(runs))
    return _summarise(
        list(vary), pd.concat(curves, ignore_index=True), pd.concat(comparisons, ignore_index=True)
    )


def _change(study: Study, point: Mapping[str, Any], seed: int) -> Settings:
    given = study.settings.dump()
    given["seed"] = seed
    for key, value in point.items():
        prefix, _, name = key.rpartition(".")
        section = next(
            (
                each
                for each, kind in _SECTIONS.items()
                if name in kind.model_fields and prefix in ("", each)
            ),
            None,
        )
        if (
            section is None
            or name in ("name", "relevant", "task", "compare")
            or not get_task_kind(study.settings).retrains
        ):
            raise SettingsError(
                f"A sweep cannot vary {key!r}. Vary a key of a cleaning arm, of [simulate] or of [crowd]."
            )
        given[section] = (
            [arm | {name: value} for arm in given["arm"]]
            if section == "arm"
            else given[section] | {name: value}
        )
    settings = parse_settings(Settings, given, source="sweep")
    require_suitable(settings, study.folder, "sweep")
    return settings


def _run(prepared: PreparedStudy, settings: Settings) -> tuple[pd.DataFrame, pd.DataFrame]:
    split = settings.main_split
    study = Study(settings, _without_texts(prepared.dataset), prepared.folder)
    stored = run_simulation(study, prepared.with_settings(settings), IN_MEMORY, InlineExecutor())
    with stored.store:
        snapshot = Snapshot(stored)
        curves = tabulate_curves(snapshot, ["accuracy"], [split])
        comparisons = tabulate_comparisons(snapshot, split, "accuracy")
    n_tasks = [
        sum(settings.get_arm(row.arm).n_models[1 : row.round + 1])
        * settings.get_arm(row.arm).workers
        for row in curves.itertuples()
    ]
    last = comparisons["round"] == comparisons.groupby(["arm", "against"])["round"].transform("max")
    return (
        curves.assign(n_tasks=n_tasks).rename(columns={"mean": "accuracy"})[
            ["arm", "round", "n_tasks", "accuracy"]
        ],
        comparisons[last][["arm", "round", "against", "difference", "verdict"]],
    )


def _without_texts(dataset: Dataset) -> Dataset:
    """A run's database is thrown away and the prepared has the texts, so storing and hashing them would be waste."""

    def blank(split: Split) -> Split:
        return Split(split.ids, ("",) * len(split), split.labels)

    return Dataset(
        blank(dataset.train), {name: blank(split) for name, split in dataset.held_out.items()}
    )


def _summarise(keys: list[str], runs: pd.DataFrame, comparisons: pd.DataFrame) -> Sweep:
    summary = runs.groupby([*keys, "arm", "round", "n_tasks"], sort=False)["accuracy"].agg(
        accuracy="mean", lowest="min", highest="max"
    )
    comparisons["clear"] = (
        comparisons["verdict"]
        .isin([BETTER, WORSE])
        .where(comparisons["verdict"] != ONE_PATH)
        .astype(float)
    )
    power = comparisons.groupby([*keys, "arm", "round", "against"], sort=False).agg(
        difference=("difference", "mean"), power=("clear", "mean"), n_seeds=("seed", "size")
    )
    bounds = [
        bound_share(share, n) if pd.notna(share) else (share, share)
        for share, n in zip(power["power"], power["n_seeds"], strict=True)
    ]
    power[["low", "high"]] = bounds
    return Sweep(
        *(
            table.assign(origin="simulated")
            for table in (runs, summary.reset_index(), power.reset_index())
        )
    )

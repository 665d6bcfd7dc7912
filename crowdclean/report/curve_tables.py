"""The rows that the chart of curves draws, gathered from one study or several."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold, tabulate_paths
from crowdclean.analysis.snapshot import Snapshot


@dataclass(frozen=True)
class CurveTables:
    """What the chart draws. Each table's column `name` holds the label for the legend."""

    curves: pd.DataFrame
    paths: pd.DataFrame
    gold: pd.DataFrame
    baselines: pd.DataFrame

    def select(self, splits: Sequence[str]) -> "CurveTables":
        """Return the rows about these splits."""
        return CurveTables(*(table[table["split"].isin(splits)] for table in vars(self).values()))


def gather_tables(snapshots: Sequence[Snapshot], metric: str) -> CurveTables:
    """Return the rows about one metric, of all the studies together."""
    all_curves = []
    all_paths = []
    all_gold = []
    all_baselines = []
    for snapshot in snapshots:
        curves = tabulate_curves(snapshot, [metric])
        minutes = curves[["arm", "round", "split", "minutes"]]
        paths = tabulate_paths(snapshot, metric).merge(minutes)
        if snapshot.settings.is_open_ended:
            paths = paths.head(0)
        curves["is_banded"] = _select_banded(curves, snapshot)
        gold = tabulate_gold(snapshot).rename(columns={"name": "arm"})
        baselines = tabulate_baselines(snapshot).rename(columns={"name": "arm"})

        prefix = choose_prefix(snapshot, snapshots)
        all_curves.append(_add_names(curves, prefix))
        all_paths.append(_add_names(paths, prefix))
        all_gold.append(_add_names(gold[gold["metric"] == metric], prefix))
        all_baselines.append(_add_names(baselines, prefix))
    baselines = _merge_equal_baselines(pd.concat(all_baselines), len(snapshots))
    return CurveTables(
        curves=pd.concat(all_curves),
        paths=pd.concat(all_paths),
        gold=pd.concat(all_gold),
        baselines=baselines[baselines["metric"] == metric],
    )


def choose_prefix(snapshot: Snapshot, snapshots: Sequence[Snapshot]) -> str:
    """Return what tells a study's lines from those of the others in the chart."""
    if len(snapshots) == 1:
        return ""
    return f"{snapshot.study.name}: "


def _merge_equal_baselines(baselines: pd.DataFrame, n_studies: int) -> pd.DataFrame:
    """Keep a baseline once, without a study's name, if it has the same scores in every study."""
    n_alike = baselines.groupby(["arm", "split", "metric", "value"])["name"].transform("size")
    is_shared = (n_alike == n_studies).groupby(baselines["arm"].to_numpy()).transform("all")
    names = np.where(is_shared, baselines["arm"], baselines["name"])
    return baselines.assign(name=names).drop_duplicates(["name", "split", "metric"])


def _add_names(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    return table.assign(name=[prefix + arm for arm in table["arm"]])


def _select_banded(curves: pd.DataFrame, snapshot: Snapshot) -> pd.Series:
    """A single path cannot show how much paths differ, so after round 0 it gets no band.

    A team's list makes no claim about other teams, and has one throughout.
    """
    return (curves["n_paths"] > 1) | (curves["round"] == 0) | snapshot.settings.is_open_ended

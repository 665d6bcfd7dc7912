"""Summing up a sweep's runs over their seeds."""

import math
from collections.abc import Sequence

import pandas as pd

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE


def summarise_runs(runs: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Return the mean, lowest and highest figure for each combination, arm and round.

    Args:
        runs: One row for each combination, seed, arm and round. The last column has the figure.
        keys: The columns that hold the varied values.
    """
    figure = runs.columns[-1]
    groups = runs.groupby([*keys, "arm", "round", "n_tasks"], sort=False)
    summary = groups[figure].agg(**{figure: "mean"}, lowest="min", highest="max")
    return summary.reset_index()


def estimate_power(tests: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Return, for each comparison, how often it found a clear gain, and how often clear harm.

    `low` and `high` are the 95% Wilson interval of `power`, the share of seeds with a gain. If a
    comparison has no verdict, its shares and interval are NaN.

    Args:
        tests: One row for each combination, seed and comparison.
        keys: The columns that hold the varied values.
    """
    verdicts = tests["verdict"]
    is_tested = verdicts.isin([BETTER, WORSE, UNCLEAR])
    counted = tests.assign(
        is_gain=(verdicts == BETTER).astype(float).where(is_tested),
        is_harm=(verdicts == WORSE).astype(float).where(is_tested),
    )

    groups = counted.groupby([*keys, "arm", "round", "against", "kind"], sort=False)
    power = groups.agg(
        difference=("difference", "mean"), power=("is_gain", "mean"), n_seeds=("seed", "size")
    )
    power[["low", "high"]] = list(map(_bound_power, power["power"], power["n_seeds"]))
    power["harm"] = groups["is_harm"].mean()
    return power.reset_index()


def _bound_power(power: float, n_seeds: int) -> tuple[float, float]:
    if math.isnan(power):
        return math.nan, math.nan
    return compute_wilson_interval(power, n_seeds)

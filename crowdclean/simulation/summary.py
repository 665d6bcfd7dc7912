"""Summing up a sweep's runs over their seeds."""

import math
from collections.abc import Sequence

import pandas as pd

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.values import BETTER, ONE_PATH, WORSE


def summarise_accuracy(runs: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Return the mean, lowest and highest accuracy for each combination, arm and round.

    Args:
        runs: One row for each combination, seed, arm and round.
        keys: The columns that hold the varied values.
    """
    groups = runs.groupby([*keys, "arm", "round", "n_tasks"], sort=False)
    summary = groups["accuracy"].agg(accuracy="mean", lowest="min", highest="max")
    return summary.reset_index()


def estimate_power(comparisons: pd.DataFrame, keys: Sequence[str]) -> pd.DataFrame:
    """Return, for each comparison, the share of seeds in which it found a clear difference.

    A difference counts in either direction. `low` and `high` are the share's 95% Wilson
    interval. An arm with a single path allows no test, so its share and interval are NaN.

    Args:
        comparisons: One row for each combination, seed and comparison.
        keys: The columns that hold the varied values.
    """
    verdicts = comparisons["verdict"]
    is_clear = verdicts.isin([BETTER, WORSE]).astype(float)
    tested = comparisons.assign(is_clear=is_clear.where(verdicts != ONE_PATH))
    groups = tested.groupby([*keys, "arm", "round", "against", "kind"], sort=False)
    power = groups.agg(
        difference=("difference", "mean"), power=("is_clear", "mean"), n_seeds=("seed", "size")
    )
    power[["low", "high"]] = list(map(_bound_power, power["power"], power["n_seeds"]))
    return power.reset_index()


def _bound_power(power: float, n_seeds: int) -> tuple[float, float]:
    if math.isnan(power):
        return math.nan, math.nan
    return compute_wilson_interval(power, n_seeds)

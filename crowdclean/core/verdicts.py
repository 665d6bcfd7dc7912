"""Turning tests' results into words, after a correction for their number."""

import math

import numpy as np

from crowdclean.core.values import Array

LEVEL = 0.05  # The significance level of every test and interval.

# The verdicts of a comparison between two scores.
BETTER = "better"
WORSE = "worse"
HIGHER = "higher"  # These two are for a difference that is neither good nor bad in itself.
LOWER = "lower"
UNCLEAR = "unclear"
ONE_PATH = "one path"  # No test is possible, because an arm has a single first-round path.
# An arm that goes on is not tested, because testing again and again misleads.
UNTESTED = "untested"


def correct_holm(p_values: Array, n_tests: int | None = None) -> Array:
    """Return p-values corrected for multiple tests by Holm's method, in the given order.

    If a claim is made wherever one is under `LEVEL`, the chance of any false claim is at most
    `LEVEL`. A NaN stays NaN.

    Args:
        p_values: The family's p-values.
        n_tests: The size of the family, if some of its tests have not been made.
    """
    n_made = np.count_nonzero(~np.isnan(p_values))
    smallest_first = np.argsort(p_values)[:n_made]  # NaN sorts last.
    factors = (n_tests or n_made) - np.arange(n_made)
    never_falling = np.maximum.accumulate(p_values[smallest_first] * factors)

    corrected = np.full(len(p_values), np.nan)
    corrected[smallest_first] = np.minimum(1, never_falling)
    return corrected


def reach_verdict(
    difference: float, p_corrected: float, if_above: str, if_below: str, if_untested: str = UNTESTED
) -> str:
    """Return the verdict on a difference. A p-value of NaN means that no test was made."""
    if math.isnan(p_corrected):
        return if_untested
    if p_corrected >= LEVEL:
        return UNCLEAR
    return if_above if difference > 0 else if_below

"""Turning a test's result into a word."""

import math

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


def reach_verdict(
    difference: float, p_corrected: float, if_above: str, if_below: str, if_untested: str = UNTESTED
) -> str:
    """Return the verdict on a difference. A p-value of NaN means that no test was made."""
    if math.isnan(p_corrected):
        return if_untested
    if p_corrected >= LEVEL:
        return UNCLEAR
    return if_above if difference > 0 else if_below

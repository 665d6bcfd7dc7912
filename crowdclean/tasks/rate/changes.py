"""Intervals and tests for a share of people who answer the same yes-or-no question twice.

The tests are exact, because such studies are small and few people may change their answer. The
intervals are Newcombe's (1998), which are built from Wilson's. So an interval can exclude
zero where the test finds nothing, and verdicts follow the test.
"""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.special import bdtr, gammaln

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.values import Array

# Whether one worker said yes at the first look, and whether at the second.
Pair: TypeAlias = tuple[bool, bool]


class Counts(NamedTuple):
    """The workers of one arm, by what they answered at the first look and at the second."""

    n_always: int
    n_lost: int
    n_gained: int
    n_never: int

    @classmethod
    def tally(cls, pairs: Iterable[Pair]) -> "Counts":
        """Return the counts of these workers."""
        n_of = Counter(pairs)
        return cls(n_of[True, True], n_of[True, False], n_of[False, True], n_of[False, False])

    @property
    def n(self) -> int:
        """The number of workers."""
        return sum(self)

    @property
    def before(self) -> float:
        """The share who said yes at the first look."""
        return (self.n_always + self.n_lost) / self.n

    @property
    def after(self) -> float:
        """The share who said yes at the second look."""
        return (self.n_always + self.n_gained) / self.n


class Estimate(NamedTuple):
    """A difference with its 95% interval, and its two-sided p-value against zero."""

    difference: float
    low: float
    high: float
    p: float


def estimate_change(counts: Counts) -> Estimate:
    """Return the share after minus the share before, with McNemar's exact test."""
    after = (counts.after, *compute_wilson_interval(counts.after, counts.n))
    before = (counts.before, *compute_wilson_interval(counts.before, counts.n))
    low, high = _bound_difference(after, before, _correlate(counts))

    n_changed = counts.n_gained + counts.n_lost
    tail = bdtr(min(counts.n_gained, counts.n_lost), n_changed, 0.5)
    change = (counts.n_gained - counts.n_lost) / counts.n
    return Estimate(change, low, high, p=min(1.0, 2 * float(tail)))


def compare_changes(first: Counts, second: Counts) -> Estimate:
    """Return one arm's change minus another's, with an exact permutation test."""
    own = estimate_change(first)
    other = estimate_change(second)
    low, high = _bound_difference(own[:3], other[:3], correlation=0)
    return Estimate(own.difference - other.difference, low, high, _test_arms(first, second))


def _bound_difference(
    first: tuple[float, float, float], second: tuple[float, float, float], correlation: float
) -> tuple[float, float]:
    """Return the interval of a difference, given each figure with the ends of its own."""

    def combine(one: float, other: float) -> float:
        return math.sqrt(max(0, one**2 + other**2 - 2 * correlation * one * other))

    value, low, high = first
    other_value, other_low, other_high = second
    difference = value - other_value
    down = combine(value - low, other_high - other_value)
    up = combine(high - value, other_value - other_low)
    return difference - down, difference + up


def _correlate(counts: Counts) -> float:
    """Return the correlation of the two answers, with Newcombe's correction for continuity."""
    spread = counts.before * (1 - counts.before) * counts.after * (1 - counts.after)
    if spread == 0:
        return 0
    excess: float = counts.n_always * counts.n_never - counts.n_lost * counts.n_gained
    if excess > 0:
        excess = max(0, excess - counts.n / 2)
    return excess / (counts.n**2 * math.sqrt(spread))


def _test_arms(first: Counts, second: Counts) -> float:
    """Return the chance of so large a difference if the workers were dealt to the arms by lot."""
    n = first.n + second.n
    n_gained = first.n_gained + second.n_gained
    n_lost = first.n_lost + second.n_lost

    # Every way in which the first arm could have had some of those who gained or lost trust.
    gained, lost = np.meshgrid(np.arange(n_gained + 1), np.arange(n_lost + 1), sparse=True)
    unchanged = first.n - gained - lost
    ways = _choose(n_gained, gained) + _choose(n_lost, lost)
    ways += _choose(n - n_gained - n_lost, unchanged)
    chances = np.exp(ways - _choose(n, first.n))

    # The first arm's net change is set against its even share, in whole numbers to keep ties.
    expected = first.n * (n_gained - n_lost)
    distances = abs(n * (gained - lost) - expected)
    observed = abs(n * (first.n_gained - first.n_lost) - expected)
    return min(1.0, float(chances[distances >= observed].sum()))


def _choose(n: int, k: Array | int) -> Array:
    """Return the logarithm of the number of ways to choose k of n, or -inf if there are none."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))

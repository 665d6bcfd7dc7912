"""Intervals and tests for one value a person, where people come in groups that are independent.

The variance of a mean is the jackknife's, leaving out one group at a time (MacKinnon, Nielsen and
Webb 2023). If each person is a group, that is the usual variance of a mean.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from crowdclean.analysis.statistics import ZERO_VARIANCE, Estimate
from crowdclean.core.values import Array
from crowdclean.core.verdicts import LEVEL


class GroupedMean(NamedTuple):
    """The mean over some people.

    Attributes:
        mean: It weighs every person equally. It is NaN if there are none.
        variance: The variance of that mean. It is NaN with fewer than two groups.
        n_groups: The number of independent groups.
        freedom: The variance's degrees of freedom. They are fewer if the groups differ in size.
    """

    mean: float
    variance: float
    n_groups: int
    freedom: float = math.nan


def measure_mean(values: Array, groups: Array) -> GroupedMean:
    """Return the mean of one value for each person, given the group that each is in."""
    if len(values) == 0:
        return GroupedMean(math.nan, math.nan, 0)
    _, codes, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    mean = float(values.mean())
    n_groups = len(sizes)
    if n_groups < 2:
        return GroupedMean(mean, math.nan, n_groups)
    means_without = (values.sum() - np.bincount(codes, values)) / (len(values) - sizes)
    variance = (n_groups - 1) / n_groups * float(((means_without - mean) ** 2).sum())
    n_effective = len(values) ** 2 / float((sizes**2).sum())  # As Kish counts them.
    return GroupedMean(mean, variance, n_groups, freedom=max(1, n_effective - 1))


def estimate_mean(sample: GroupedMean) -> Estimate:
    """Return a mean with its 95% interval. With one group, or groups all alike, it has none."""
    if not sample.variance > ZERO_VARIANCE:
        return Estimate(sample.mean, math.nan, math.nan, p=math.nan)
    margin = _compute_margin(sample.variance, sample.freedom)
    return Estimate(sample.mean, sample.mean - margin, sample.mean + margin, p=math.nan)


def compare_means(first: GroupedMean, second: GroupedMean) -> Estimate:
    """Return the first mean minus the second, with its 95% interval and p-value.

    The two must be of different people. Without two groups on each side, there is no test.
    """
    difference = first.mean - second.mean
    variance = first.variance + second.variance
    if math.isnan(variance):
        return Estimate(difference, math.nan, math.nan, p=math.nan)
    if variance <= ZERO_VARIANCE:
        return Estimate(difference, math.nan, math.nan, _test_without_spread(first, second))

    # Welch's degrees of freedom are too many for an arm with two or three groups, which often agree
    # by chance. The smaller arm's own are safe whatever the variances (Mickey and Brown 1966).
    freedom = min(first.freedom, second.freedom)
    margin = _compute_margin(variance, freedom)
    p = float(2 * stdtr(freedom, -abs(difference) / math.sqrt(variance)))
    return Estimate(difference, difference - margin, difference + margin, p)


def _compute_margin(variance: float, freedom: float) -> float:
    return float(stdtrit(freedom, 1 - LEVEL / 2)) * math.sqrt(variance)


def _test_without_spread(first: GroupedMean, second: GroupedMean) -> float:
    """Return the chance that dealing the groups out by lot would part two values so cleanly."""
    if math.isclose(first.mean, second.mean, abs_tol=1e-9):
        return 1.0
    return 2 / math.comb(first.n_groups + second.n_groups, first.n_groups)

"""Intervals and tests for scores that vary over both first-round paths and documents.

Scores come as a matrix with a row for each path and a column for each document. Every path is
scored on the same documents, so the variance of the mean is a two-way jackknife: leave out one
document, leave out one path, add the two variances, and subtract the interaction that both have
counted (Cameron, Gelbach and Miller 2011).

A study may have few paths, so the quantile is Student's. Its degrees of freedom mix those of the
paths and of the documents by their shares of the variance. Satterthwaite's formula, which mixes
by the squared shares, would give intervals that are too narrow with two or three paths.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.values import Array
from crowdclean.core.verdicts import LEVEL

_LEAST_PATH_SHARE = 0.5  # With two paths. It falls quickly with more.

# Smaller values than these are rounding errors.
ZERO_VARIANCE = 1e-20
_ZERO_SCORE = 1e-9


class Estimate(NamedTuple):
    """A mean with its 95% interval.

    Attributes:
        mean: The estimated score, or difference between scores.
        low: The lower end of the interval.
        high: The upper end.
        p: For a difference, the two-sided p-value of the hypothesis that it is zero. For a
            score, NaN.
    """

    mean: float
    low: float
    high: float
    p: float


class _Variance(NamedTuple):
    """The variance of a mean, and the degrees of freedom with which it is estimated."""

    value: float
    freedom: float

    @property
    def quantile(self) -> float:
        """How many standard errors the interval reaches to each side."""
        return float(stdtrit(self.freedom, 1 - LEVEL / 2))


def estimate_score(scores: Array) -> Estimate:
    """Return the mean of a matrix of paths by documents, with its 95% interval.

    The interval is Wilson's, for the number of independent documents that would give the same
    variance. So it stays between 0 and 1, and a perfect score still has one.
    """
    mean = min(1.0, max(0.0, float(scores.mean())))
    variance = _measure_variance(scores.mean(axis=0), [scores])
    if variance.value > ZERO_VARIANCE and _ZERO_SCORE < mean < 1 - _ZERO_SCORE:
        n_effective = mean * (1 - mean) / variance.value
    else:
        n_effective = scores.shape[1]
    low, high = compute_wilson_interval(mean, n_effective, variance.quantile)
    return Estimate(mean, low, high, p=math.nan)


def estimate_difference(first: Array, second: Array) -> Estimate:
    """Return the mean of `first` minus that of `second`, with its 95% interval and p-value.

    Both are matrices of paths by documents. They share the documents, and each has its own paths.
    A matrix with a single row is taken as a fixed model.
    """
    by_document = first.mean(axis=0) - second.mean(axis=0)
    mean = float(by_document.mean())
    variance = _measure_variance(by_document, [first, second])

    if variance.value < ZERO_VARIANCE:
        return _estimate_without_spread(mean, len(by_document))

    standard_error = math.sqrt(variance.value)
    margin = variance.quantile * standard_error
    p = float(2 * stdtr(variance.freedom, -abs(mean) / standard_error))
    return Estimate(mean, mean - margin, mean + margin, p)


def _estimate_without_spread(difference: float, n_documents: int) -> Estimate:
    """Return the estimate for documents that all differ alike, where a t-test would divide by zero.

    The sample may have missed documents that differ otherwise, by anything from -1 to 1. Their
    share gets Clopper and Pearson's bound. The p-value is the level at which the interval reaches
    zero. For a difference of 1 or -1, that is the sign test.
    """
    missed_share = 1 - (LEVEL / 2) ** (1 / n_documents)
    low = difference - missed_share * (1 + difference)
    high = difference + missed_share * (1 - difference)
    p = min(1.0, 2 * (1 + abs(difference)) ** -n_documents)
    return Estimate(difference, low, high, p)


def _measure_variance(by_document: Array, matrices: list[Array]) -> _Variance:
    """Return the variance of the mean of `by_document`, which was averaged from these matrices."""
    n_documents = len(by_document)
    if n_documents < 2:
        # One document shows no spread, so the interval is made too wide to support any claim.
        return _Variance(1.0, freedom=1.0)
    from_documents = float(by_document.var(ddof=1)) / n_documents

    from_paths = 0.0
    interaction = 0.0
    welch_denominator = 0.0
    for matrix in matrices:
        n_paths = len(matrix)
        if n_paths > 1:
            from_own_paths = float(matrix.mean(axis=1).var(ddof=1)) / n_paths
            from_paths += from_own_paths
            interaction += _measure_interaction(matrix)
            welch_denominator += from_own_paths**2 / (n_paths - 1)

    # By chance, subtracting the interaction can leave less than either source has alone.
    total = max(from_documents + from_paths - interaction, from_paths, from_documents)
    document_freedom = n_documents - 1
    if from_paths == 0:
        return _Variance(total, document_freedom)
    path_freedom = from_paths**2 / welch_denominator
    # Two or three paths often agree by chance, so their share is never taken to be very small.
    path_share = max(from_paths / total, _LEAST_PATH_SHARE / path_freedom**2)
    freedom = 1 / (path_share / path_freedom + (1 - path_share) / document_freedom)
    return _Variance(total, freedom)


def _measure_interaction(matrix: Array) -> float:
    """Return the part of the mean's variance that neither paths nor documents explain alone."""
    n_paths, n_documents = matrix.shape
    by_path = matrix.mean(axis=1)
    residuals = matrix - by_path[:, np.newaxis] - matrix.mean(axis=0) + by_path.mean()
    freedom: int = (n_paths - 1) * (n_documents - 1)
    return float((residuals**2).sum()) / (freedom * matrix.size)


def measure_alpha(n_vetoes: Array, n_votes: Array) -> float:
    """Return Krippendorff's alpha for votes to keep or veto: 1 is full agreement, and 0 is chance.

    Both arguments have one count for each feature, and `n_votes` leaves out missing votes.
    Features with fewer than two votes are left out. If the votes that remain are all alike, or
    there are none, alpha is NaN.
    """
    has_pairs = n_votes > 1
    votes = n_votes[has_pairs]
    vetoes = n_vetoes[has_pairs]
    keeps = votes - vetoes
    if not vetoes.any() or not keeps.any():
        return math.nan
    observed_disagreement = (vetoes * keeps / (votes - 1)).sum()
    expected_disagreement = vetoes.sum() * keeps.sum() / (votes.sum() - 1)
    return float(1 - observed_disagreement / expected_disagreement)

"""Intervals and tests for scores that vary over both first-round paths and documents.

Paths and documents are crossed, so the variance is a two-way jackknife: leave out one document, leave out one
path, add the two variances, and subtract the interaction that both have counted (Cameron, Gelbach and Miller
2011). A study may have few paths, so the quantile is Student's, with the paths' and the documents' degrees of
freedom mixed by their shares of the variance. Satterthwaite's mix would cover too little with two or three paths.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from crowdclean.core.intervals import bound_share
from crowdclean.core.values import Array

LEVEL = 0.05


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float
    p: float  # Of a mean this far from zero, if zero were the truth.


def estimate_score(scores: Array) -> Estimate:
    """The mean of a paths-by-documents matrix, with a 95% interval in Wilson's form so that it stays in [0, 1]."""
    mean = min(1.0, max(0.0, float(scores.mean())))
    variance, freedom = _measure_variance(scores.mean(axis=0), [scores])
    n_effective = (
        mean * (1 - mean) / variance
        if variance > 1e-20 and 1e-9 < mean < 1 - 1e-9
        else scores.shape[1]
    )
    return Estimate(
        mean, *bound_share(mean, n_effective, stdtrit(freedom, 1 - LEVEL / 2)), math.nan
    )


def estimate_difference(first: Array, second: Array) -> Estimate:
    """First minus second, paired on documents. The two have paths of their own; a single row is a fixed model."""
    by_document = first.mean(axis=0) - second.mean(axis=0)
    mean = float(by_document.mean())
    (variance, freedom) = _measure_variance(by_document, [first, second])
    if variance < 1e-20:
        return Estimate(
            mean, mean, mean, 1.0 if abs(mean) < 1e-9 else 0.5 ** (len(by_document) - 1)
        )
    margin = float(stdtrit(freedom, 1 - LEVEL / 2)) * math.sqrt(variance)
    return Estimate(
        mean,
        mean - margin,
        mean + margin,
        float(2 * stdtr(freedom, -abs(mean) / math.sqrt(variance))),
    )


def _measure_variance(by_document: Array, matrices: list[Array]) -> tuple[float, float]:
    n_documents = len(by_document)
    if n_documents < 2:
        return 1.0, 1.0
    documents = float(by_document.var(ddof=1)) / n_documents
    paths, interaction, looseness = 0.0, 0.0, 0.0
    for matrix in (each for each in matrices if len(each) > 1):
        n_paths, by_path = len(matrix), matrix.mean(axis=1)
        residuals = matrix - by_path[:, None] - matrix.mean(axis=0) + by_path.mean()
        own = float(by_path.var(ddof=1)) / n_paths
        paths += own
        interaction += float((residuals**2).sum()) / (
            (n_paths - 1) * (n_documents - 1) * matrix.size
        )
        looseness += own**2 / (n_paths - 1)
    variance = max(documents + paths - interaction, paths, documents)
    if not paths:
        return variance, n_documents - 1
    share, path_freedom = paths / variance, paths**2 / looseness
    return variance, 1 / (share / path_freedom + (1 - share) / (n_documents - 1))


def correct_holm(p_values: Array) -> Array:
    """P-values that hold the chance of any false claim among them at the level. NaN stays out of the count."""
    corrected = np.full(len(p_values), np.nan)
    order = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    corrected[order] = np.minimum(
        1, np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    )
    return corrected


def measure_alpha(n_vetoes: Array, n_votes: Array) -> float:
    """Krippendorff's alpha for two verdicts, from each feature's counts. NaN if nothing can disagree."""
    vetoes, votes = n_vetoes[n_votes > 1], n_votes[n_votes > 1]
    expected = vetoes.sum() * (votes - vetoes).sum() / max(1, votes.sum() - 1)
    return (
        float(1 - (vetoes * (votes - vetoes) / (votes - 1)).sum() / expected)
        if expected
        else math.nan
    )

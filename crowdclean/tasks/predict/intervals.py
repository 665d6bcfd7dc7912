"""Intervals for a mean of guesses, which vary over both workers and documents.

Each worker guesses on a few documents of their own draw, so the matrix of workers by documents is
mostly empty. The variance is two-way all the same: cluster by document, cluster by worker, add the
two, and subtract the single guesses that both have counted (Cameron, Gelbach and Miller 2011).

A task's mix of the model's right and wrong answers is fixed, so documents are compared only within
such a stratum. The quantile is Student's, and each source of variance lends it degrees of freedom
by its share. So a model with three mistakes gets a wide interval from any number of workers.

Guesses come as a table with the columns `arm`, `worker`, `document`, `stratum` and `score`.
"""

import math
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

from crowdclean.core.values import Array

# A few documents or workers often agree by chance, so this is added to their squared deviations,
# as if one more had come out 25 points from the rest. A perfect score then has an interval too.
_EXTRA_SQUARE = 0.25**2


class Estimate(NamedTuple):
    """A mean or a difference, with its 95% interval and its two-sided p-value against zero.

    All but the mean are NaN while an arm has a single worker.
    """

    mean: float
    low: float = math.nan
    high: float = math.nan
    p: float = math.nan


class _Source(NamedTuple):
    variance: float
    freedom: int


def estimate_mean(guesses: pd.DataFrame) -> Estimate:
    """Return the mean score of one arm's guesses."""
    return _estimate(guesses.assign(weight=1 / len(guesses)))


def estimate_difference(first: pd.DataFrame, second: pd.DataFrame) -> Estimate:
    """Return one arm's mean score minus another's. They may share documents, and workers too."""
    weighted = [first.assign(weight=1 / len(first)), second.assign(weight=-1 / len(second))]
    return _estimate(pd.concat(weighted, ignore_index=True))


def _estimate(guesses: pd.DataFrame) -> Estimate:
    """A plan asks for this thousands of times, so groups are numbered and summed with NumPy."""
    weights = guesses["weight"].to_numpy(float)
    scores = guesses["score"].to_numpy(float)
    arms, people, documents = (_number(guesses[name]) for name in ("arm", "worker", "document"))
    in_stratum = guesses["stratum"].to_numpy(int)
    mean = float(weights @ scores)
    n_workers = min(len(np.unique(people[arms == arm])) for arm in np.unique(arms))
    if n_workers < 2:
        return Estimate(mean)

    groups = _cross(arms, in_stratum)
    expected = np.bincount(groups, scores) / np.bincount(groups)
    residuals = weights * (scores - expected[groups])
    workers = _measure_source(_sum_residuals(residuals, people, arms), n_workers, share=1)
    by_document = _sum_residuals(residuals, documents, groups)
    strata = _measure_strata(by_document, documents, in_stratum)
    from_documents = sum(stratum.variance for stratum in strata)
    counted_twice = float((residuals**2).sum())

    # By chance, the subtraction can leave less than either source has alone.
    both = from_documents + workers.variance
    variance = max(both - counted_twice, from_documents, workers.variance)
    freedom = both / sum(source.variance / source.freedom for source in [workers, *strata])

    standard_error = math.sqrt(variance)
    margin = float(stdtrit(freedom, 0.975)) * standard_error
    p = float(2 * stdtr(freedom, -abs(mean) / standard_error))
    return Estimate(mean, mean - margin, mean + margin, p)


def _measure_strata(by_document: Array, documents: Array, in_stratum: Array) -> list[_Source]:
    """Return what the documents of each stratum add to the variance."""
    # Arms with different models can disagree on a document. It then counts among the mistakes.
    document_strata = np.zeros(len(by_document), dtype=int)
    np.maximum.at(document_strata, documents, in_stratum)
    strata = np.unique(document_strata)
    sources = []
    for stratum in strata:
        residuals = by_document[document_strata == stratum]
        sources.append(_measure_source(residuals, len(residuals), share=1 / len(strata)))
    return sources


def _measure_source(residuals: Array, n_clusters: int, share: float) -> _Source:
    """Return the variance from some workers or documents that have this share of the guesses."""
    freedom = max(1, n_clusters - 1)
    extra = share**2 * _EXTRA_SQUARE / (n_clusters * freedom)
    return _Source(float((residuals**2).sum()) + extra, freedom)


def _sum_residuals(residuals: Array, clusters: Array, groups: Array) -> Array:
    """Return each cluster's total, enlarged for the pull that it has on its own group's mean."""
    cells = _cross(groups, clusters)
    pulls = np.bincount(cells)[cells] / np.bincount(groups)[groups]
    # The residuals of a cluster that is alone in its group add up to nothing.
    pulls[pulls == 1] = 0
    return np.bincount(clusters, residuals / np.sqrt(1 - pulls))


def _number(values: "pd.Series[Any] | Array") -> Array:
    """Return a number from 0 for each value, the same for those that are alike."""
    return np.asarray(pd.factorize(values)[0])


def _cross(first: Array, second: Array) -> Array:
    """Return a number for each pair of numbers."""
    return _number(first * (second.max() + 1) + second)

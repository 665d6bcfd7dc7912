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
from typing import NamedTuple

import pandas as pd
from scipy.special import stdtr, stdtrit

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
    mean = float((guesses["weight"] * guesses["score"]).sum())
    n_workers = int(guesses.groupby("arm")["worker"].nunique().min())
    if n_workers < 2:
        return Estimate(mean)

    expected = guesses.groupby(["arm", "stratum"])["score"].transform("mean")
    guesses = guesses.assign(residual=guesses["weight"] * (guesses["score"] - expected))
    by_worker = _sum_residuals(guesses, "worker", within=["arm"])
    workers = _measure_source(by_worker, n_workers, share=1)
    strata = _measure_strata(guesses)
    from_documents = sum(stratum.variance for stratum in strata)
    counted_twice = float((guesses["residual"] ** 2).sum())

    # By chance, the subtraction can leave less than either source has alone.
    both = from_documents + workers.variance
    variance = max(both - counted_twice, from_documents, workers.variance)
    freedom = both / sum(source.variance / source.freedom for source in [workers, *strata])

    standard_error = math.sqrt(variance)
    margin = float(stdtrit(freedom, 0.975)) * standard_error
    p = float(2 * stdtr(freedom, -abs(mean) / standard_error))
    return Estimate(mean, mean - margin, mean + margin, p)


def _measure_strata(guesses: pd.DataFrame) -> list[_Source]:
    """Return what the documents of each stratum add to the variance."""
    by_document = _sum_residuals(guesses, "document", within=["arm", "stratum"])
    # Arms with different models can disagree on a document. It then counts among the mistakes.
    strata = guesses.groupby("document")["stratum"].max()
    sources = []
    for _, residuals in by_document.groupby(strata):
        sources.append(_measure_source(residuals, len(residuals), share=1 / strata.nunique()))
    return sources


def _measure_source(residuals: "pd.Series[float]", n_clusters: int, share: float) -> _Source:
    """Return the variance from some workers or documents that have this share of the guesses."""
    freedom = max(1, n_clusters - 1)
    extra = share**2 * _EXTRA_SQUARE / (n_clusters * freedom)
    return _Source(float((residuals**2).sum()) + extra, freedom)


def _sum_residuals(guesses: pd.DataFrame, cluster: str, within: list[str]) -> "pd.Series[float]":
    """Return each cluster's total, enlarged for the pull that it has on its own group's mean."""
    n_in_cluster = guesses.groupby([*within, cluster])["score"].transform("size")
    n_in_group = guesses.groupby(within)["score"].transform("size")
    enlarged = guesses["residual"] / (1 - n_in_cluster / n_in_group) ** 0.5
    return enlarged.groupby(guesses[cluster]).sum()

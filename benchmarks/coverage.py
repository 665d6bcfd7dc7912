"""Simulate how often 95% intervals hold the truth, and how often two identical arms differ.

Each path is a classifier with a skill and a bias of its own. Every trial draws new paths and new
documents, because the intervals claim to cover both.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit

from crowdclean.analysis.statistics import estimate_difference, estimate_score
from crowdclean.models.scoring import METRICS

N_TRIALS = 2000
# The number of paths, the number of documents, and the standard deviation of skill and bias.
CASES = [(10, 1600, 0.2), (10, 300, 0.05), (3, 700, 0.2), (2, 700, 0.2)]


class _Documents(NamedTuple):
    labels: np.ndarray
    offsets: np.ndarray  # How far each document pushes every classifier towards class 1.


def run():
    """Yield a row for each case, with "coverage / false differences" for each metric."""
    rng = np.random.default_rng(0)
    for n_paths, n_documents, spread in CASES:
        row = {"paths, documents, spread": f"{n_paths}, {n_documents}, {spread}"}
        for metric in METRICS:
            row[metric] = _run_trials(rng, metric, n_paths, n_documents, spread)
        yield row


def _run_trials(rng, metric, n_paths, n_documents, spread):
    truth = _estimate_true_score(rng, metric, spread)
    n_covered = 0
    n_different = 0
    for _ in range(N_TRIALS):
        documents = _draw_documents(rng, n_documents)
        first_arm = _score_paths(rng, metric, documents, n_paths, spread)
        second_arm = _score_paths(rng, metric, documents, n_paths, spread)
        interval = estimate_score(first_arm)
        if interval.low <= truth <= interval.high:
            n_covered += 1
        if estimate_difference(first_arm, second_arm).p < 0.05:
            n_different += 1
    return f"{n_covered / N_TRIALS:.1%} / {n_different / N_TRIALS:.1%}"


def _estimate_true_score(rng, metric, spread):
    """Return the mean score of so many paths and documents that its error does not matter."""
    scores = []
    for _ in range(5000):
        documents = _draw_documents(rng, 4000)
        scores.append(_score_paths(rng, metric, documents, 1, spread).mean())
    return np.mean(scores)


def _draw_documents(rng, n_documents):
    labels = (rng.random(n_documents) < 0.4).astype(int)
    return _Documents(labels, offsets=rng.normal(size=n_documents))


def _score_paths(rng, metric, documents, n_paths, spread):
    """Draw new paths, and return their scores as a matrix of paths by documents."""
    skill = rng.normal(0.8, spread, (n_paths, 1))
    bias = rng.normal(0.4, spread, (n_paths, 1))
    noise = rng.normal(0, 0.4, (n_paths, len(documents.labels)))
    signs = 2 * documents.labels - 1
    log_odds = skill * signs + bias + documents.offsets + noise

    scores = []
    for chances in expit(log_odds):
        probabilities = np.column_stack([1 - chances, chances])
        scores.append(METRICS[metric](documents.labels, probabilities))
    return np.array(scores)

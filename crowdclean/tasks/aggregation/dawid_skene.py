"""Dawid and Skene (1979): learn each worker's confusion matrix and the true labels together, by EM.

With few votes a task, plain EM finds differences between workers that are only chance, and does worse than the
majority. So we depart from the paper twice. Each worker is pulled towards the crowd's accuracy, as strongly as
the crowd looks alike (empirical Bayes). And how common each label is stays what the votes say.
"""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.tasks.aggregation import majority
from crowdclean.tasks.aggregation.ballots import Ballots

_PULL = (2, 100)  # The least and the most imagined votes for each worker and true label.
_MOST_STEPS = 100
_SETTLED = 1e-5  # The mean change in the tasks' probabilities.


def decide(ballots: Ballots, evidence: Ballots) -> Array:
    """Each task's probability of each label, with workers weighed by their record in `evidence`.

    A label that nobody gave a task is never chosen for it, or a rare one could be outweighed wherever it occurs.
    """
    chances = (_infer(ballots, *learn(evidence)) + 1e-300) * (majority.decide(ballots) > 0)
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def learn(ballots: Ballots) -> tuple[Array, Array]:
    """The chance of each vote (workers by given label by true label), and how common each label is."""
    n_labels, truth = ballots.n_labels, majority.decide(ballots)
    prevalence = (truth.sum(axis=0) + 1) / (len(truth) + n_labels)
    for _ in range(_MOST_STEPS):
        confusion = (ballots.counts.T @ truth).reshape(-1, n_labels, n_labels)
        confusion += _imagine_votes(confusion)
        confusion /= confusion.sum(axis=1, keepdims=True)
        before, truth = truth, _infer(ballots, confusion, prevalence)
        if np.abs(truth - before).mean() < _SETTLED:
            break
    return confusion, prevalence


def _imagine_votes(counts: Array) -> Array:
    """The prior for every worker's matrix: a beta-binomial fitted to the workers' accuracies by its moments."""
    n_labels = counts.shape[1]
    n_votes = counts.sum(axis=1)
    n_right = counts.diagonal(axis1=1, axis2=2)
    accuracy = n_right.sum() / n_votes.sum()
    excess = ((n_right - n_votes * accuracy) ** 2).sum() / (
        accuracy * (1 - accuracy) + 1e-12
    ) - n_votes.sum()
    spread = excess / max((n_votes * (n_votes - 1)).sum(), 1e-9)
    pull = np.clip(1 / max(spread, 1e-9) - 1, *_PULL)
    accuracy = np.clip(accuracy, 1 / n_labels + 0.05, 0.95)
    return np.asarray(
        pull * np.where(np.eye(n_labels), accuracy, (1 - accuracy) / max(1, n_labels - 1))
    )


def _infer(ballots: Ballots, confusion: Array, prevalence: Array) -> Array:
    # Labels run down the rows here, because numpy is slow to reduce many short rows.
    scores = np.ascontiguousarray(
        (ballots.counts @ np.log(confusion).reshape(-1, ballots.n_labels)).T
    )
    scores += np.log(prevalence)[:, None]
    odds = np.exp(scores - scores.max(axis=0))
    return np.ascontiguousarray((odds / odds.sum(axis=0)).T)

"""Dawid and Skene (1979): learn each worker's confusion matrix and the true labels together, by EM.

We depart from the paper with a prior of a few imagined votes, mostly right, for each worker and true label.
It keeps a worker with few votes from being judged perfect or perverse.
"""

import numpy as np

from crowdclean.records import Array
from crowdclean.votes import majority
from crowdclean.votes.ballots import Ballots

_IMAGINED_RIGHT = 1.4
_IMAGINED_WRONG = 0.6
_MOST_STEPS = 100
_SETTLED = 1e-5  # The mean change in the tasks' probabilities.


def decide(ballots: Ballots, evidence: Ballots) -> Array:
    """Each task's probability of each label, with workers weighed by their record in `evidence`."""
    return _infer(ballots, *learn(evidence))


def learn(ballots: Ballots) -> tuple[Array, Array]:
    """The chance of each vote (workers by given label by true label), and how common each label is."""
    n_labels, truth = ballots.n_labels, majority.decide(ballots)
    imagined = np.where(np.eye(n_labels), _IMAGINED_RIGHT, _IMAGINED_WRONG / max(1, n_labels - 1))
    for _ in range(_MOST_STEPS):
        confusion = (ballots.counts.T @ truth).reshape(-1, n_labels, n_labels) + imagined
        confusion /= confusion.sum(axis=1, keepdims=True)
        prevalence = (np.ones(len(truth)) @ truth + 1) / (len(truth) + n_labels)
        before, truth = truth, _infer(ballots, confusion, prevalence)
        if np.abs(truth - before).mean() < _SETTLED:
            break
    return confusion, prevalence


def _infer(ballots: Ballots, confusion: Array, prevalence: Array) -> Array:
    # Labels run down the rows here, because numpy is slow to reduce many short rows.
    scores = np.ascontiguousarray((ballots.counts @ np.log(confusion).reshape(-1, ballots.n_labels)).T)
    scores += np.log(prevalence)[:, None]
    odds = np.exp(scores - scores.max(axis=0))
    return np.ascontiguousarray((odds / odds.sum(axis=0)).T)

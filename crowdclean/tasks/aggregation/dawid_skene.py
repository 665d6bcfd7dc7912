"""Dawid and Skene (1979): learn each worker's confusion matrix and the true labels together, by EM.

With few votes an item, plain EM finds differences between workers that are only chance, and does
worse than the majority. So we depart from the paper in three ways:

- Only items that two or more workers voted on are learnt from. A lone vote always agrees with the
  likely truth, and so would make anyone look reliable.
- Each worker is pulled towards the crowd's accuracy. The more alike the workers look, the
  stronger is the pull (empirical Bayes).
- How common each label is comes from the raw votes, and is not estimated again at each step.
"""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.tasks.aggregation import majority
from crowdclean.tasks.aggregation.ballots import Ballots

# The prior's strength, as a number of votes that are added for each worker and true label.
_MIN_PRIOR_VOTES = 2
_MAX_PRIOR_VOTES = 100

# The crowd's accuracy is itself pulled towards this, so that a few shared items settle little.
_ASSUMED_ACCURACY = 0.8
_N_ASSUMED_VOTES = 10

_MAX_STEPS = 100
_TOLERANCE = 1e-5  # EM stops when the items' probabilities change by less than this on average.


def decide(ballots: Ballots, evidence: Ballots) -> Array:
    """Return each item's probability of each label, as items by labels.

    A label that nobody gave an item gets no probability. Otherwise a rare label could be
    outweighed by a common one wherever it occurs.

    Args:
        ballots: The votes to decide.
        evidence: The votes from which to learn how reliable the same workers are.
    """
    confusion, prevalence = learn(evidence)
    probabilities = _infer_truth(ballots, confusion, prevalence)
    was_given = majority.decide(ballots) > 0
    # The tiny term keeps a row's sum above 0 when the given labels' probabilities underflow.
    allowed = (probabilities + 1e-300) * was_given
    return np.asarray(allowed / allowed.sum(axis=1, keepdims=True))


def weigh_workers(evidence: Ballots) -> Array:
    """Return how much more often each worker gives each of two labels rightly than wrongly.

    The result is workers by labels, as the logarithm of that ratio.
    """
    confusion, _ = learn(evidence)
    rightly = confusion[:, [0, 1], [0, 1]]
    wrongly = confusion[:, [0, 1], [1, 0]]
    return np.asarray(np.log(rightly / wrongly))


def learn(ballots: Ballots) -> tuple[Array, Array]:
    """Return the workers' confusion matrices, and how common each label is.

    `confusion[worker, given, true]` is the chance that the worker gives the label `given` to an
    item whose label is `true`. If no item is shared, all workers are alike, and so are all labels.
    """
    ballots = ballots.select_shared()
    truth = majority.decide(ballots)
    prevalence = (truth.sum(axis=0) + 1) / (len(truth) + ballots.n_labels)
    for _ in range(_MAX_STEPS):
        confusion = _estimate_confusion(ballots, truth)
        previous_truth = truth
        truth = _infer_truth(ballots, confusion, prevalence)
        if np.abs(truth - previous_truth).sum() <= _TOLERANCE * truth.size:
            break
    return confusion, prevalence


def _estimate_confusion(ballots: Ballots, truth: Array) -> Array:
    """Return the confusion matrices that fit the items' label probabilities: the M step."""
    counts: Array = (ballots.counts.T @ truth).reshape(-1, ballots.n_labels, ballots.n_labels)
    counts += _make_prior_votes(counts)
    counts /= counts.sum(axis=1, keepdims=True)
    return counts


def _infer_truth(ballots: Ballots, confusion: Array, prevalence: Array) -> Array:
    """Return the items' label probabilities under the confusion matrices: the E step."""
    log_confusion = np.log(confusion).reshape(-1, ballots.n_labels)
    log_likelihood = ballots.counts @ log_confusion
    # From here on each row is a label, because numpy is slow to reduce many short rows.
    log_odds = np.ascontiguousarray(log_likelihood.T)
    log_odds += np.log(prevalence)[:, None]
    odds = np.exp(log_odds - log_odds.max(axis=0))
    probabilities = odds / odds.sum(axis=0)
    return np.ascontiguousarray(probabilities.T)


def _make_prior_votes(counts: Array) -> Array:
    """Return the votes to add to every worker's counts, as given labels by true labels."""
    n_labels = counts.shape[1]
    n_votes = counts.sum(axis=1)
    n_right = counts.diagonal(axis1=1, axis2=2)
    n_assumed_right = _ASSUMED_ACCURACY * _N_ASSUMED_VOTES
    crowd_accuracy = (n_right.sum() + n_assumed_right) / (n_votes.sum() + _N_ASSUMED_VOTES)
    n_prior_votes = _fit_prior_strength(n_right, n_votes, crowd_accuracy)

    # The prior is a worker who is better than chance, and not perfect.
    accuracy = np.clip(crowd_accuracy, 1 / n_labels + 0.05, 0.95)
    chance_of_each_error = (1 - accuracy) / max(1, n_labels - 1)
    prior = np.where(np.eye(n_labels), accuracy, chance_of_each_error)
    return np.asarray(n_prior_votes * prior)


def _fit_prior_strength(n_right: Array, n_votes: Array, accuracy: float) -> float:
    """Return α + β of a beta-binomial that is fitted to the workers' accuracies by its moments.

    With n votes, the variance of the number that are right is p (1 - p) (n + n (n - 1) ρ), where
    p is the accuracy and ρ = 1 / (α + β + 1). The tiny terms prevent a division by 0.
    """
    squared_deviation = ((n_right - n_votes * accuracy) ** 2).sum()
    variance_of_a_vote = accuracy * (1 - accuracy) + 1e-12
    excess = squared_deviation / variance_of_a_vote - n_votes.sum()
    n_pairs = (n_votes * (n_votes - 1)).sum()
    correlation = excess / max(n_pairs, 1e-9)
    strength = 1 / max(correlation, 1e-9) - 1
    return float(np.clip(strength, _MIN_PRIOR_VOTES, _MAX_PRIOR_VOTES))

"""Guessing whether a feature is relevant from the votes on features that are like it."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from scipy.optimize import minimize
from sklearn.utils.extmath import safe_sparse_dot

from crowdclean.core.values import Array

# What is known of some features before anyone votes: matrices, dense or sparse, with one row a
# feature. Two features are as alike as the sum of their rows' dot products.
Description: TypeAlias = list[Any]

_RIDGE = 5.0

# The prior of the line from a score to log odds. With few votes, the line stays near this slope.
_USUAL_SLOPE = 8.0
_SLOPE_PENALTY = 0.01
_OFFSET_PENALTY = 0.1


@dataclass(frozen=True)
class Relevance:
    """A linear function from a feature's description to the log odds that it is relevant.

    Attributes:
        directions: The coefficients for each matrix of a description.
        offset: The log odds of a feature that is like no other.
    """

    directions: list[Array]
    offset: float

    def guess(self, description: Description) -> Array:
        """Return the log odds for each described feature."""
        log_odds = np.full(description[0].shape[0], self.offset)
        for matrix, direction in zip(description, self.directions, strict=True):
            log_odds += matrix @ direction.astype(matrix.dtype)
        return log_odds


def learn_relevance(description: Description, evidence: Array) -> tuple[Relevance, Array]:
    """Fit kernel ridge regression to the judged features, and calibrate it into log odds.

    Args:
        description: All the features.
        evidence: Each feature's evidence from the votes. Zero means that it is not judged.

    Returns:
        The fitted function, and a guess for every feature. A judged feature's guess leaves its
        own votes out, so it is a second opinion on them.
    """
    judged = np.flatnonzero(evidence)
    known = [matrix[judged].astype(float) for matrix in description]
    kernel = np.ones((len(judged), len(judged)))  # The constant gives the regression an intercept.
    for matrix in known:
        kernel += safe_sparse_dot(matrix, matrix.T, dense_output=True)
    inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(judged)))

    is_relevant = evidence[judged] > 0
    targets = is_relevant - is_relevant.mean()
    dual = inverse @ targets
    left_out = targets - dual / inverse.diagonal()  # Ridge regression has these in closed form.
    slope, offset = _calibrate(left_out, evidence[judged])

    directions = [slope * (matrix.T @ dual) for matrix in known]
    relevance = Relevance(directions, slope * dual.sum() + offset)
    guesses = relevance.guess(description)
    guesses[judged] = slope * left_out + offset
    return relevance, guesses


def _calibrate(scores: Array, evidence: Array) -> tuple[float, float]:
    """Return the slope and offset that turn a score into log odds (Platt scaling).

    The votes are not taken for the truth. A feature's votes are `exp(evidence)` times as likely if
    it is relevant as if it is not, so a lone mark that the score contradicts costs only so much.
    """

    def measure_loss(line: Array) -> float:
        slope, offset = line
        log_odds = slope * scores + offset
        log_likelihood = np.logaddexp(0, log_odds + evidence) - np.logaddexp(0, log_odds)
        penalty = _SLOPE_PENALTY * (slope - _USUAL_SLOPE) ** 2 + _OFFSET_PENALTY * offset**2
        return float(penalty - log_likelihood.sum())

    slope, offset = minimize(measure_loss, [_USUAL_SLOPE, 0]).x
    return float(slope), float(offset)

"""Vetoed words go, and every other word counts by a relevance that is learnt from the votes."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.utils.extmath import safe_sparse_dot

from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.models.effects import remove
from crowdclean.models.effects.weighting import Weighting

_RIDGE = 5.0
_FLOOR = 0.04  # Only a vote removes a word.
_DOUBT = (
    0.3  # A kept word is asked about again if the other votes give it less relevance than this.
)
_MISTAKES = 0.1  # The share of decisions assumed to be wrong.
_USUAL_SLOPE = 8.0  # Of log odds on the ridge's score. With few votes, calibration stays near it.


def weigh(
    features: Sequence[str], decisions: Decisions, describe: Callable[[], list[Array]]
) -> Weighting:
    """Return each feature's weight."""
    position = {feature: number for number, feature in enumerate(features)}
    kept, vetoed = (
        [position[word] for word in words] for words in (decisions.kept, decisions.vetoed)
    )
    if (
        not kept or not vetoed
    ):  # With one kind of verdict, nothing tells relevant words from the rest.
        return remove.weigh(features, decisions, describe)
    verdicts = np.r_[np.ones(len(kept)), np.zeros(len(vetoed))]
    scores, left_out = _regress(describe(), kept + vetoed, verdicts)
    slope, offset = _calibrate(left_out, verdicts)
    weights = np.maximum(expit(slope * scores + offset), _FLOOR).round(6)
    weights[kept], weights[vetoed] = 1, 0
    doubted = np.flatnonzero(expit(slope * left_out[: len(kept)] + offset) < _DOUBT)
    return Weighting(
        weights, frozenset(features[kept[number]] for number in doubted), inferred=True
    )


def _regress(descriptions: list[Array], judged: list[int], verdicts: Array) -> tuple[Array, Array]:
    """Return every word's score by kernel ridge regression, and the leave-one-out scores."""
    known = [block[judged].astype(float) for block in descriptions]
    kernel = 1 + sum(safe_sparse_dot(block, block.T, dense_output=True) for block in known)
    inverse = np.linalg.inv(kernel + _RIDGE * np.eye(len(judged)))
    centred = verdicts - verdicts.mean()
    dual = inverse @ centred
    parts = (
        block @ (own.T @ dual).astype(block.dtype)
        for block, own in zip(descriptions, known, strict=True)
    )
    return dual.sum() + sum(parts), centred - dual / inverse.diagonal()


def _calibrate(scores: Array, verdicts: Array) -> Array:
    """Return the line from a score to the log odds of being relevant (Platt scaling)."""

    def loss(line: Array) -> float:
        kept = _MISTAKES + (1 - 2 * _MISTAKES) * expit(line[0] * scores + line[1])
        prior = 0.01 * (line[0] - _USUAL_SLOPE) ** 2 + 0.1 * line[1] ** 2
        return float(prior - np.log(np.where(verdicts, kept, 1 - kept)).sum())

    return np.asarray(minimize(loss, [_USUAL_SLOPE, 0]).x)

"""What all closed forms share: sums over copies, and the step from scores to probabilities.

These arrays are large, so they are in single precision and are changed in place where possible.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from crowdclean.core.exact_sums import round_for_exact_sums
from crowdclean.core.values import Array
from crowdclean.models.internals import Calibration

# Added to each copy's length, so that dividing an empty copy by its length leaves it all zeros.
_TINY = np.float32(1e-18)


class Terms(NamedTuple):
    """One document as a closed form needs it. Each array has an entry for each of its terms.

    Attributes:
        columns: The term's position in the vocabulary.
        values: What the estimator sees of the term in the whole document.
        switches: The switch that keeps the term.
        label: The position of the document's predicted class.
    """

    columns: Array
    values: Array
    switches: Array
    label: int

    @classmethod
    def read(cls, matrix: Any, row: int, switches: Array, label: int) -> Self:
        """Return the terms in one row of a sparse matrix of documents by terms."""
        start, end = matrix.indptr[row : row + 2]
        return cls(matrix.indices[start:end], matrix.data[start:end], switches, label)


class ClosedForm(ABC):
    """A model's probabilities for masked copies of documents, as a few matrix products.

    Attributes:
        intercepts: What is added to each score, after calibration. Two classes have one score.
        norm: "l1" or "l2" if the model scales each document to length 1, or else None.
    """

    def __init__(self, intercepts: Array, calibration: Calibration, norm: str | None) -> None:
        calibrated = calibration.slope * intercepts + calibration.offset
        self.intercepts = calibrated.astype(np.float32)
        self.norm = norm

    @property
    def heeds_every_term(self) -> bool:
        """Whether dropping any one term from a document changes its scores."""
        return True

    def ask(self, batch: Sequence[Terms], masks: Array) -> Array:
        """Return the probability of each document's predicted class: documents by copies.

        Args:
            batch: The documents.
            masks: Ones and zeros, switches by copies.
        """
        scores = self._score(batch, masks)
        scores += self.intercepts[:, None, None]
        labels = np.array([terms.label for terms in batch])
        return compute_own_probability(scores, labels)

    @abstractmethod
    def _score(self, batch: Sequence[Terms], masks: Array) -> Array:
        """Return the scores without their intercepts: scores by documents by copies."""


def sum_over_copies(by_switch: Array, masks: Array) -> Array:
    """Return, for each row and copy, the sum of the row's entries whose switches are on.

    The entries are first rounded so that the sums are the same in any batch.
    """
    return np.asarray(round_for_exact_sums(by_switch) @ masks)


def sum_over_terms(batch: Sequence[Terms], addends: Array, masks: Array) -> Array:
    """Return sums over the terms that each copy keeps: sums by documents by copies.

    Args:
        batch: The documents.
        addends: A row for each sum, with a number for each term of one document after another.
        masks: Ones and zeros, switches by copies.
    """
    n_switches = len(masks)
    cells = [terms.switches + number * n_switches for number, terms in enumerate(batch)]
    cell_of_term = np.concatenate(cells)
    by_switch = [np.bincount(cell_of_term, row, len(batch) * n_switches) for row in addends]
    sums = sum_over_copies(np.reshape(by_switch, (-1, n_switches)), masks)
    return sums.reshape(len(addends), len(batch), -1)


def sum_powers(batch: Sequence[Terms], masks: Array, *, power: int) -> Array:
    """Return the sum of |value| ** power over each copy's terms: documents by copies."""
    values = np.concatenate([terms.values for terms in batch])
    [sums] = sum_over_terms(batch, np.abs(values[None]) ** power, masks)
    return np.asarray(sums)


def measure_lengths(batch: Sequence[Terms], masks: Array, norm: str) -> Array:
    """Return each copy's length under the norm "l1" or "l2": documents by copies.

    A copy that lost terms is shorter than its document. A model that normalises would scale it
    back up, so a closed form divides by this length.
    """
    if norm == "l2":
        squares = sum_powers(batch, masks, power=2)
        squares += _TINY
        return np.asarray(np.sqrt(squares, out=squares))
    lengths = sum_powers(batch, masks, power=1)
    lengths += _TINY
    return lengths


def compute_own_probability(scores: Array, labels: Array) -> Array:
    """Return the probability of each document's predicted class, overwriting the scores.

    Args:
        scores: Scores by documents by copies. Two classes have one score.
        labels: The position of each document's predicted class.
    """
    if len(scores) == 1:
        return _apply_sigmoid(scores[0], labels)
    return _apply_softmax(scores, labels)


def _apply_sigmoid(scores: Array, labels: Array) -> Array:
    """Return 1 / (1 + the odds against the predicted class). A score speaks for class 1."""
    signs = np.where(labels == 1, -1, 1).astype(np.float32)
    scores *= signs[:, None]
    odds_against = _exponentiate(scores)
    odds_against += 1
    return np.asarray(np.reciprocal(odds_against, out=odds_against))


def _apply_softmax(scores: Array, labels: Array) -> Array:
    """Return 1 / (the sum of every class's odds against the predicted class)."""
    scores -= scores[labels, np.arange(len(labels))]
    total_odds = _exponentiate(scores).sum(axis=0)
    return np.asarray(np.reciprocal(total_odds, out=total_odds))


def _exponentiate(log_odds: Array) -> Array:
    with np.errstate(over="ignore"):  # Infinite odds rightly give a probability of zero.
        return np.asarray(np.exp(log_odds, out=log_odds))

"""Linear and RBF models' answers for masked documents, as a few matrix products. Nothing is approximated."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.extmath import row_norms

from crowdclean.core.exact_sums import round_for_exact_sums
from crowdclean.core.values import Array
from crowdclean.models.linear import read_linear
from crowdclean.models.svm import RbfSVM

_KERNEL_ENTRIES = (
    200_000  # Kernel values computed at once, few enough to stay in the processor's cache.
)


class Terms(NamedTuple):
    """One document: its terms, their values, the switch that keeps each, and its predicted class."""

    columns: Array
    values: Array
    switches: Array
    label: int

    def gather(self, per_term: Array, n_switches: int) -> Array:
        """The sum for each switch."""
        return np.bincount(self.switches, per_term, n_switches)


ClosedForm: TypeAlias = Callable[[Sequence[Terms], Array], Array]
"""From documents and masks (switches by copies) to the predicted class's probability (documents by copies)."""


def find_closed_form(steps: list[Any]) -> ClosedForm | None:
    """The closed form of the steps that follow a word counter, if they have one."""
    *weighers, estimator = (
        step.estimator if isinstance(step, FrozenEstimator) else step for step in steps
    )
    if len(weighers) > 1 or any(type(each) is not TfidfTransformer for each in weighers):
        return None
    norm = weighers[0].norm if weighers else None
    estimator, slope, offset = _unwrap_calibration(estimator)
    if type(estimator) in (
        LogisticRegression,
        LinearSVC,
        RidgeClassifier,
        MultinomialNB,
        ComplementNB,
    ):
        coefficients, intercepts = read_linear(estimator)
        return partial(_ask_linear, slope * coefficients, slope * intercepts + offset, norm)
    if type(estimator) is RbfSVM or (
        type(estimator) is SVC and estimator.kernel == "rbf" and len(estimator.classes_) == 2
    ):
        vectors = sparse.csr_matrix(estimator.support_vectors_)
        gamma = estimator.gamma_ if type(estimator) is RbfSVM else estimator._gamma
        coefficients = slope * sparse.csr_matrix(estimator.dual_coef_).toarray()
        machine = _Machine(vectors.T.tocsr(), row_norms(vectors, squared=True), gamma, coefficients)
        return partial(_ask_rbf, machine, slope * estimator.intercept_ + offset, norm)
    return None


def _unwrap_calibration(estimator: Any) -> tuple[Any, float, float]:
    """The estimator whose scores count, and the line that turns them into log odds (Platt scaling)."""
    if type(estimator) is SVC and hasattr(estimator, "predict_proba"):
        return estimator, -estimator._probA[0], estimator._probB[0]
    if (
        type(estimator) is CalibratedClassifierCV
        and estimator.method == "sigmoid"
        and len(estimator.classes_) == 2
    ):
        inner, *others = estimator.calibrated_classifiers_
        if not others and hasattr(inner.estimator, "decision_function"):
            return inner.estimator, -inner.calibrators[0].a_, -inner.calibrators[0].b_
    return estimator, 1.0, 0.0


def _ask_linear(
    coefficients: Array, intercepts: Array, norm: str | None, batch: Sequence[Terms], masks: Array
) -> Array:
    sums = np.array(
        [
            [each.gather(row[each.columns] * each.values, len(masks)) for each in batch]
            for row in coefficients
        ]
    )
    scores = (round_for_exact_sums(sums.reshape(-1, len(masks))) @ masks).reshape(
        len(coefficients), len(batch), -1
    )
    if norm:
        scores /= _measure(batch, masks, norm)
    scores += intercepts.astype(np.float32)[:, None, None]
    return _select_probability(scores, batch)


class _Machine(NamedTuple):
    vectors: Any  # Terms by support vectors.
    squared_lengths: Array
    gamma: float
    coefficients: Array


def _ask_rbf(
    machine: _Machine, intercepts: Array, norm: str | None, batch: Sequence[Terms], masks: Array
) -> Array:
    """The exponent, -γ|x - s|² = 2γ x·s - γ|x|² - γ|s|², is one product of the masks with two rows added."""
    n_copies = masks.shape[1]
    step = max(16, _KERNEL_ENTRIES // len(machine.squared_lengths))
    scores = np.empty((len(intercepts), len(batch), n_copies), dtype=np.float32)
    scales = (
        1 / _measure(batch, masks, norm) if norm else np.ones((len(batch), 1), dtype=np.float32)
    )
    squared_lengths = _add_up(batch, masks, power=2) * scales**2
    coefficients = machine.coefficients.astype(np.float32)
    # Made once: Dask's workers hand freed memory back to the system, and fetching it anew costs more than the sums.
    right = np.empty((len(masks) + 2, n_copies), dtype=np.float32)
    room = np.empty(len(machine.squared_lengths) * step, dtype=np.float32)
    for number, each in enumerate(batch):
        n_switches = each.switches.max() + 1
        order = np.arange(len(each.columns))
        by_switch = sparse.csr_matrix(
            (each.values, (each.switches, order)), shape=(n_switches, len(order))
        )
        products = (by_switch @ machine.vectors[each.columns]).toarray()
        left = np.vstack(
            [2 * products, -np.ones_like(machine.squared_lengths), -machine.squared_lengths]
        )
        left = (machine.gamma / np.log(2) * left).T.astype(
            np.float32
        )  # In base 2, which is quicker.
        np.multiply(masks[:n_switches], scales[number], out=right[:n_switches])
        right[n_switches], right[n_switches + 1] = squared_lengths[number], 1
        for first in range(0, n_copies, step):
            copies = right[: n_switches + 2, first : first + step]
            kernel = np.matmul(
                left, copies, out=room[: len(left) * copies.shape[1]].reshape(len(left), -1)
            )
            scores[:, number, first : first + step] = coefficients @ np.exp2(kernel, out=kernel)
    scores += intercepts.astype(np.float32)[:, None, None]
    return _select_probability(scores, batch)


def _add_up(batch: Sequence[Terms], masks: Array, *, power: int) -> Array:
    return np.asarray(
        round_for_exact_sums(
            np.array([each.gather(np.abs(each.values) ** power, len(masks)) for each in batch])
        )
        @ masks
    )


def _measure(batch: Sequence[Terms], masks: Array, norm: str) -> Array:
    """Each copy's length. An empty copy gets a tiny one, so that it stays all zeros when divided by it."""
    sums = _add_up(batch, masks, power=2 if norm == "l2" else 1)
    sums += np.float32(1e-18)
    return np.asarray(np.sqrt(sums, out=sums) if norm == "l2" else sums)


def _select_probability(scores: Array, batch: Sequence[Terms]) -> Array:
    """Each document's predicted class's probability, from scores of shape (classes, documents, copies)."""
    labels = np.array([each.label for each in batch])
    if len(scores) > 1:
        scores -= scores[labels, np.arange(len(batch))]
    else:
        scores *= np.where(labels == 1, -1, 1).astype(np.float32)[:, None]
    with np.errstate(over="ignore"):
        odds = np.exp(scores, out=scores)
    total = odds.sum(axis=0) if len(scores) > 1 else np.add(odds[0], 1, out=odds[0])
    return np.asarray(np.reciprocal(total, out=total))

"""A model's answers for masked copies of texts, without building the copies.

LIME asks about thousands of copies of each document. The general path builds each copy as a row of
word counts and hands it to the model. But some models depend on a copy only through a few sums
over its terms, such as "coefficient times value". If we first add up each switch's terms, then
that sum for every copy at once is a product with the masks. We call this the model's closed form.

Nothing is approximated: the answers are the model's own, to single precision. Switches and masks
are explained in `crowdclean.modalities.masking_perturber`.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.svm import LinearSVC

from crowdclean.core.values import Array
from crowdclean.modalities.text.closed_forms.form import ClosedForm, Terms
from crowdclean.modalities.text.closed_forms.linear import LinearForm
from crowdclean.modalities.text.closed_forms.rbf import RbfForm
from crowdclean.modalities.text.terms import TermWeigher
from crowdclean.models import internals

__all__ = ["ClosedForm", "Terms", "find_closed_form", "find_linear_steps"]

# Only these very types count, because a subclass may predict in a way of its own.
_LINEAR = (LogisticRegression, LinearSVC, RidgeClassifier, MultinomialNB, ComplementNB)

# `SVC` finds its probabilities by an iteration that stops up to 0.005 short of its own sigmoid.
_TOLERANCE = 0.01


def find_closed_form(
    steps: list[Any],
    matrix: Any,
    probabilities: Array,
    extend: Callable[[ClosedForm], ClosedForm | None] | None = None,
) -> ClosedForm | None:
    """Return the closed form of the steps after a word counter, or None to take the general path.

    A closed form is built from fields whose meaning scikit-learn could change. So it is returned
    only if it gives the model's own answers for some of the documents.

    Args:
        steps: The fitted steps, with the estimator last.
        matrix: What the estimator sees of some documents: sparse, documents by terms.
        probabilities: The estimator's answers for them: documents by classes.
        extend: Adapts the form to an estimator that has further inputs beside the terms.
    """
    try:
        form = _build_form(steps)
        if form is not None and extend is not None:
            form = extend(form)
        if form is not None and _agrees_with_model(form, matrix, probabilities):
            return form
    except internals.UNREADABLE:
        pass  # A field is there, but has another type or shape than we expect.
    return None


def find_linear_steps(steps: list[Any]) -> tuple[TfidfTransformer | None, Any] | None:
    """Return the TF-IDF step, if any, and the linear model that follow a counter, or else None."""
    parts = _split_steps(steps)
    if parts is None or type(parts[1]) not in _LINEAR:
        return None
    return parts


def _split_steps(steps: list[Any]) -> tuple[TfidfTransformer | None, Any] | None:
    """Return the TF-IDF step, if any, and the estimator. With any further step, return None."""
    *weighers, estimator = map(_unfreeze, steps)
    if not weighers:
        return None, estimator
    if len(weighers) == 1 and type(weighers[0]) in (TfidfTransformer, TermWeigher):
        return weighers[0], estimator
    return None


def _build_form(steps: list[Any]) -> ClosedForm | None:
    parts = _split_steps(steps)
    if parts is None:
        return None
    weigher, estimator = parts
    norm = weigher.norm if weigher else None

    calibration = internals.read_calibration(estimator)
    if calibration is None:
        return None
    if type(calibration.scorer) in _LINEAR:
        linear_weights = internals.read_linear_weights(calibration.scorer)
        if linear_weights is not None:
            return LinearForm(*linear_weights, calibration, norm)
    rbf_weights = internals.read_rbf_weights(calibration.scorer)
    if rbf_weights is not None:
        return RbfForm(rbf_weights, calibration, norm)
    return None


def _unfreeze(step: Any) -> Any:
    if isinstance(step, FrozenEstimator):
        return step.estimator
    return step


def _agrees_with_model(form: ClosedForm, matrix: Any, probabilities: Array) -> bool:
    """Compare answers for whole documents, which cost nothing: the model has given them."""
    confidences = probabilities.max(axis=1)
    rows = _choose_trial_rows(matrix, confidences)
    if not rows:
        return False
    batch = []
    for row in rows:
        one_switch = np.zeros(matrix.indptr[row + 1] - matrix.indptr[row], dtype=np.intp)
        batch.append(Terms.read(matrix, row, one_switch, probabilities[row].argmax()))
    switched_on = np.ones((1, 1), dtype=np.float32)
    errors = form.ask(batch, switched_on)[:, 0] - confidences[rows]
    return bool((np.abs(errors) <= _TOLERANCE).all())


def _choose_trial_rows(matrix: Any, confidences: Array) -> list[int]:
    """Return the least sure, the middling and the surest of the documents that have terms.

    A wrong offset shows most where the model is unsure, and a wrong slope where it is surer.
    """
    rows = np.flatnonzero(np.diff(matrix.indptr))
    ranked = rows[np.argsort(confidences[rows], kind="stable")].tolist()
    if len(ranked) <= 3:
        return list(ranked)
    return [ranked[0], ranked[len(ranked) // 2], ranked[-1]]

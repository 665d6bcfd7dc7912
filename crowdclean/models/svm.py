"""An RBF support vector machine that is quick to refit on text."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.extmath import row_norms

from crowdclean.core.values import Array

_MOST_PRECOMPUTED = 12_000  # Documents; the kernel matrix of this many takes about 1 GB.
_BLOCK = 2000


class RbfSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """scikit-learn's `SVC` with the kernel computed by matrix products, and one class against the rest.

    Probabilities are the softmax of the margins: they rank and agree with `predict`, but are not calibrated.
    """

    def __init__(
        self,
        C: float = 1.0,
        gamma: float | str = "scale",
        class_weight: Any = None,
        tol: float = 1e-3,
    ):
        self.C = C
        self.gamma = gamma
        self.class_weight = class_weight
        self.tol = tol

    def fit(self, X: Any, y: Any, sample_weight: Array | None = None) -> Self:
        X = sparse.csr_matrix(X, dtype=float)
        self.classes_, classes = np.unique(y, return_inverse=True)
        self.gamma_ = self._resolve_gamma(X)
        precomputed = X.shape[0] <= _MOST_PRECOMPUTED
        inputs = np.vstack(list(self._kernel_blocks(X, X))) if precomputed else X
        machine = SVC(
            C=self.C,
            tol=self.tol,
            gamma=self.gamma_,
            kernel="precomputed" if precomputed else "rbf",
        )
        weights = compute_sample_weight(self.class_weight, y) * (
            1 if sample_weight is None else sample_weight
        )
        targets = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        coefficients = np.zeros((len(targets), X.shape[0]))
        self.intercept_ = np.zeros(len(targets))
        for row, target in enumerate(targets):
            machine.fit(inputs, classes == target, sample_weight=weights)
            coefficients[row, machine.support_] = sparse.csr_matrix(machine.dual_coef_).toarray()[0]
            self.intercept_[row] = machine.intercept_[0]
        support = coefficients.any(axis=0)
        self.support_vectors_ = X[support]
        self.dual_coef_ = coefficients[:, support]
        return self

    def decision_function(self, X: Any) -> Array:
        blocks = self._kernel_blocks(sparse.csr_matrix(X, dtype=float), self.support_vectors_)
        margins: Array = (
            np.vstack([block @ self.dual_coef_.T for block in blocks]) + self.intercept_
        )
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def predict_proba(self, X: Any) -> Array:
        return squash(self.decision_function(X))

    def predict(self, X: Any) -> Array:
        return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])

    def _resolve_gamma(self, X: Any) -> float:
        if self.gamma == "scale":
            variance = X.multiply(X).mean() - X.mean() ** 2
            return float(1 / (X.shape[1] * variance)) if variance else 1.0
        return float(1 / X.shape[1] if self.gamma == "auto" else self.gamma)

    def _kernel_blocks(self, X: Any, vectors: Any) -> Any:
        # A few common words hold most of the products, and those are far quicker as dense columns.
        common = vectors.getnnz(axis=0) > 0.04 * vectors.shape[0]
        dense = vectors[:, common].toarray().T
        rare = vectors[:, ~common].T.tocsr()
        lengths = row_norms(vectors, squared=True)
        for start in range(0, X.shape[0], _BLOCK):
            block = X[start : start + _BLOCK]
            products = block[:, common].toarray() @ dense + (block[:, ~common] @ rare).toarray()
            yield np.exp(
                self.gamma_ * (2 * products - row_norms(block, squared=True)[:, None] - lengths)
            )


def squash(scores: Array) -> Array:
    """Probabilities from a classifier's scores: one column a class, or a single score for the second of two."""
    return np.asarray(
        softmax(
            np.column_stack([np.zeros_like(scores), scores]) if scores.ndim == 1 else scores, axis=1
        )
    )

"""An RBF support vector machine that is quick to train again and again on text."""

from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import SVC
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from crowdclean.core.values import Array

_MOST_PRECOMPUTED = 12_000  # Documents. The kernel matrix of this many takes about 1 GB.
_BLOCK_DOCUMENTS = 2000
_COMMON_SHARE = 0.08  # A term is common if more than this share of the vectors have it.


class RbfSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """scikit-learn's `SVC`, with the kernel computed by matrix products.

    More than two classes are learnt one against the rest. Probabilities are the softmax of the
    margins: they rank documents and agree with `predict`, but are not calibrated. The parameters
    mean what they do in `SVC`.

    Attributes:
        classes_: The classes, sorted.
        gamma_: The number that `gamma` stands for.
        support_vectors_: Sparse, the training documents that any margin depends on.
        dual_coef_: Margins by support vectors. Two classes have one margin, for the second.
        intercept_: One for each margin.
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
        """Train on the rows of `X`, whose classes are `y`, and return this estimator."""
        X = sparse.csr_matrix(X, dtype=float)
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.gamma_ = self._resolve_gamma(X)
        weights = compute_sample_weight(self.class_weight, y)
        if sample_weight is not None:
            weights = weights * sample_weight

        solver, inputs = self._prepare_solver(X)
        targets = self._list_targets()
        coefficients = np.zeros((len(targets), X.shape[0]))
        self.intercept_ = np.zeros(len(targets))
        for row, target in enumerate(targets):
            solver.fit(inputs, labels == target, sample_weight=weights)
            coefficients[row, solver.support_] = sparse.csr_matrix(solver.dual_coef_).toarray()[0]
            self.intercept_[row] = solver.intercept_[0]

        is_support = coefficients.any(axis=0)
        self.support_vectors_ = X[is_support]
        self.dual_coef_ = coefficients[:, is_support]
        return self

    def decision_function(self, X: Any) -> Array:
        """Return the margins: documents by classes, or for two classes one number a document."""
        X = sparse.csr_matrix(X, dtype=float)
        blocks = self._compute_kernel(X, self.support_vectors_)
        sums = np.vstack([block @ self.dual_coef_.T for block in blocks])
        margins: Array = sums + self.intercept_
        if len(self.classes_) == 2:
            return margins[:, 0]
        return margins

    def predict_proba(self, X: Any) -> Array:
        """Return uncalibrated probabilities: documents by classes."""
        return convert_scores_to_probabilities(self.decision_function(X))

    def predict(self, X: Any) -> Array:
        """Return each document's likeliest class. In a tie, the first."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def _list_targets(self) -> Sequence[int]:
        """Return the positions of the classes that get a margin against the rest."""
        if len(self.classes_) == 2:
            return [1]
        return range(len(self.classes_))

    def _prepare_solver(self, X: Any) -> tuple[SVC, Any]:
        """Return an `SVC` and its inputs, which are the whole kernel matrix if that fits."""
        solver = SVC(C=self.C, tol=self.tol, gamma=self.gamma_, kernel="rbf")
        if X.shape[0] > _MOST_PRECOMPUTED:
            return solver, X
        kernel = np.vstack(list(self._compute_kernel(X, X)))
        return solver.set_params(kernel="precomputed"), kernel

    def _resolve_gamma(self, X: Any) -> float:
        n_columns = X.shape[1]
        if self.gamma == "auto":
            return float(1 / n_columns)
        if self.gamma != "scale":
            return float(self.gamma)
        variance = X.multiply(X).mean() - X.mean() ** 2
        if not variance:
            return 1.0
        return float(1 / (n_columns * variance))

    def _compute_kernel(self, X: Any, vectors: Any) -> Iterator[Array]:
        """Yield exp(-γ|x - v|²), documents by vectors, for a block of documents at a time."""
        # A few common terms make up most of the products, and are far quicker as dense columns.
        by_term = vectors.T.tocsr()
        is_common = by_term.getnnz(axis=1) > _COMMON_SHARE * vectors.shape[0]
        common = by_term[is_common].toarray()
        rare = sparse.diags(~is_common, dtype=float) @ by_term
        vector_squares = row_norms(vectors, squared=True)
        for start in range(0, X.shape[0], _BLOCK_DOCUMENTS):
            block = X[start : start + _BLOCK_DOCUMENTS]
            # The array is large, so it is changed in place: from x·v to -γ|x - v|².
            exponents = safe_sparse_dot(block, rare, dense_output=True)
            exponents += block[:, is_common].toarray() @ common
            exponents *= 2
            exponents -= row_norms(block, squared=True)[:, None]
            exponents -= vector_squares
            exponents *= self.gamma_
            yield np.exp(exponents, out=exponents)


def convert_scores_to_probabilities(scores: Array) -> Array:
    """Return probabilities, documents by classes, as the softmax of a classifier's scores.

    Args:
        scores: Documents by classes, or one score a document for the second of two classes.
    """
    if scores.ndim == 1:
        scores = np.column_stack([np.zeros_like(scores), scores])
    return np.asarray(softmax(scores, axis=1))

"""LIME's weighted linear model, fitted from sums of products so that documents can share the work."""

import warnings
from collections.abc import Callable
from functools import cached_property

import numpy as np
from scipy.linalg import cholesky, lapack

from crowdclean.core.exact_sums import round_for_exact_sums
from crowdclean.core.values import Array


def weigh_by_distance(distances: Array, width: float) -> Array:
    """The kernel of the `lime` package: the square root of the paper's exp(-D²/σ²)."""
    return np.asarray(np.exp(-0.5 * (distances / width) ** 2))


class Surrogate:
    """Ridge regression on fixed masks (switches by copies) and weights, for any answers and any first d switches."""

    def __init__(self, masks: Array, weights: Array, ridge: float) -> None:
        self.masks, self.weights, self.ridge = masks, round_for_exact_sums(weights), ridge
        self.total = float(self.weights.sum()) or 1.0
        products = ((masks * self.weights) @ masks.T).astype(float)
        self.means = products.diagonal() / self.total
        self.gram = products - self.total * np.outer(self.means, self.means)

    def summarise(self, answers: Array, n_switches: int) -> tuple[Array, Array]:
        """For each row of answers: its weighted covariance with each switch, and its weighted sum of squares."""
        answers = answers - answers[:, -1:]  # Answers that never change must give exact zeros.
        answers = answers.astype(np.float32, copy=False)
        answers -= (np.einsum("ij,j->i", answers, self.weights) / self.total)[:, None]
        weighted = answers * self.weights
        squares = np.einsum("ij,ij->i", weighted, answers).astype(float)
        weighted = round_for_exact_sums(weighted)
        return weighted @ self.masks[:n_switches].T - np.outer(
            weighted.sum(axis=1), self.means[:n_switches]
        ), squares

    @cached_property
    def _inverse_factor(self) -> Array:
        # The leading d×d block of a Cholesky factor, and of its inverse, is that of the leading block.
        factor = cholesky(
            self.gram + self.ridge * np.eye(len(self.gram)), lower=True, check_finite=False
        )
        return np.ascontiguousarray(lapack.dtrtri(factor, lower=True)[0])

    def solve(self, moments: Array) -> Array:
        """The weights of the first `len(moments)` switches."""
        factor = self._inverse_factor[: len(moments), : len(moments)]
        return np.asarray((factor @ moments) @ factor)

    def fit(
        self, moments: Array, squares: float, n_candidates: int, k: int | None, selection: str
    ) -> tuple[Array, Array, float]:
        """Up to k of the first switches, their weights when refitted alone, and that fit's R²."""
        chosen = np.arange(n_candidates)
        if k is not None and k < n_candidates:
            chosen = _SELECTIONS[selection](self, moments, n_candidates, k)
        gram = self.gram[chosen[:, None], chosen]
        gram.flat[:: len(chosen) + 1] += self.ridge
        weights = np.linalg.solve(gram, moments[chosen])
        explained = weights @ (moments[chosen] + self.ridge * weights)
        return chosen, weights, min(1.0, round(float(explained / squares), 6)) if squares else 1.0


def _select_highest(surrogate: Surrogate, moments: Array, n_candidates: int, k: int) -> Array:
    return np.argsort(-np.abs(surrogate.solve(moments)[:n_candidates]), kind="stable")[:k]


def _select_forward(surrogate: Surrogate, moments: Array, n_candidates: int, k: int) -> Array:
    """Add, k times, the switch that raises R² most."""
    gram = surrogate.gram[:n_candidates, :n_candidates] + surrogate.ridge * np.eye(n_candidates)
    moments, chosen = moments[:n_candidates].copy(), list[int]()
    for _ in range(k):
        gains = moments**2 / np.maximum(gram.diagonal(), 1e-12)
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        shares = gram[best] / gram[best, best]
        moments -= shares * moments[best]
        gram -= np.outer(shares, gram[best])
    return np.array(chosen)


def _select_by_lasso(surrogate: Surrogate, moments: Array, n_candidates: int, k: int) -> Array:
    """The last point on the lasso's path at which at most k switches have weight (the paper's K-LASSO)."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import lars_path_gram

    gram = surrogate.gram[:n_candidates, :n_candidates]
    moments = moments[:n_candidates]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        path = lars_path_gram(
            moments / (np.abs(moments).max() or 1),
            gram,
            n_samples=1,
            method="lasso",
            max_iter=4 * k,
        )[2]
    return np.flatnonzero(path[:, np.flatnonzero(np.count_nonzero(path, axis=0) <= k)[-1]])


_SELECTIONS: dict[str, Callable[[Surrogate, Array, int, int], Array]] = {
    "highest-weights": _select_highest,
    "forward": _select_forward,
    "lasso-path": _select_by_lasso,
}

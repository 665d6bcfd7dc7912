"""LIME's surrogate: a weighted ridge regression of the model's answers on the switches.

The coefficients solve the normal equations, `(gram + ridge * I) @ coefficients = moments`.

- The *Gram matrix* says how each pair of switches varies together over the copies. It depends
  only on the masks and their weights, so documents that share masks share it too.
- The *moments* say how each switch varies together with the answers. They are the only part that
  has to be worked out for each document.

Both are weighted sums of products about the means, which takes care of the intercept.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from crowdclean.core.exact_sums import round_for_exact_sums
from crowdclean.core.values import Array

_FIDELITY_DECIMALS = 6


def weigh_by_distance(distances: Array, kernel_width: float) -> Array:
    """Return the weights of copies at these distances: 1 at no distance, and falling towards 0.

    This is the kernel of the `lime` package, which is the square root of the paper's exp(-D²/σ²).
    """
    return np.asarray(np.exp(-0.5 * (distances / kernel_width) ** 2))


class Fit(NamedTuple):
    """The normal equations of one document for a few chosen switches.

    Attributes:
        gram: The Gram matrix of those switches, with the ridge.
        moments: Their moments.
        sum_of_squares: The answers' weighted sum of squares about their mean.
        ridge: The penalty on the squared coefficients.
    """

    gram: Array
    moments: Array
    sum_of_squares: float
    ridge: float

    def solve(self) -> tuple[Array, float]:
        """Return the coefficients and the R², which is 1 if the answers never change."""
        coefficients = np.linalg.solve(self.gram, self.moments)
        if self.sum_of_squares == 0:
            return coefficients, 1.0
        explained = coefficients @ (self.moments + self.ridge * coefficients)
        r_squared = round(float(explained / self.sum_of_squares), _FIDELITY_DECIMALS)
        return coefficients, min(1.0, r_squared)

    def restrict(self, is_kept: Array) -> "Fit":
        """Return the equations for only some of the switches."""
        return self._replace(gram=self.gram[is_kept][:, is_kept], moments=self.moments[is_kept])


class Surrogate:
    """A ridge regression on fixed masks, which can be fitted to any answers.

    Values are rounded so that their sums are exact. An explanation then does not depend on which
    other documents are in its batch.

    Attributes:
        masks: Ones and zeros in single precision, switches by copies.
        copy_weights: How much each copy counts.
        n_copies: The number of copies.
        ridge: The penalty on the squared coefficients.
        gram: The Gram matrix, switches by switches, without the ridge.
    """

    def __init__(self, masks: Array, copy_weights: Array, ridge: float) -> None:
        self.masks = masks
        self.copy_weights = round_for_exact_sums(copy_weights)
        self.n_copies = len(copy_weights)
        self.ridge = ridge

        # With a very narrow kernel, every weight can be zero.
        self._total_weight = float(self.copy_weights.sum()) or 1.0
        products = ((masks * self.copy_weights) @ masks.T).astype(float)
        # A switch is 0 or 1 and so equals its square, which puts its own sum on the diagonal.
        self._switch_means = products.diagonal() / self._total_weight
        self.gram = products - self._total_weight * np.outer(self._switch_means, self._switch_means)

    def summarise(self, answers: Array, n_switches: int) -> tuple[Array, Array]:
        """Return the sums that a fit needs, for several documents at once.

        Args:
            answers: Documents by copies.
            n_switches: How many of the switches, from the first, the documents use.

        Returns:
            The moments, documents by switches, and for each document the weighted sum of squares
            of its answers about their mean.
        """
        deviations = self._centre(answers)
        weighted = deviations * self.copy_weights
        sums_of_squares = np.einsum("ij,ij->i", weighted, deviations).astype(float)

        weighted = round_for_exact_sums(weighted)
        products = weighted @ self.masks[:n_switches].T
        # After rounding, the weighted deviations do not add up to exactly zero.
        leftovers = np.outer(weighted.sum(axis=1), self._switch_means[:n_switches])
        return products - leftovers, sums_of_squares

    def solve(self, moments: Array) -> Array:
        """Return the coefficients of a fit on the first `len(moments)` switches."""
        n_switches = len(moments)
        inverse_factor = self._inverse_factor[:n_switches, :n_switches]
        return np.asarray((inverse_factor @ moments) @ inverse_factor)

    def fit(self, switches: Array, moments: Array, sum_of_squares: float) -> Fit:
        """Return a fit on these switches alone, given one document's sums from `summarise`."""
        gram = self.gram[switches[:, None], switches]
        diagonal = slice(None, None, len(switches) + 1)
        gram.flat[diagonal] += self.ridge
        return Fit(gram, moments[switches], sum_of_squares, self.ridge)

    def _centre(self, answers: Array) -> Array:
        """Return each document's answers less their weighted mean, in single precision."""
        # Taking one answer off first makes answers that never change into exact zeros.
        deviations = (answers - answers[:, -1:]).astype(np.float32, copy=False)
        means = np.einsum("ij,j->i", deviations, self.copy_weights) / self._total_weight
        deviations -= means[:, None]
        return deviations

    @cached_property
    def _inverse_factor(self) -> Array:
        """The inverse of the Cholesky factor, which solves the equations for every length.

        The Cholesky factor is the lower triangular L with `L @ L.T = gram + ridge * I`, so the
        coefficients are `inv(L).T @ inv(L) @ moments`. A document of d words needs the same for
        the top left d by d corner of the Gram matrix. Because L is triangular, that is simply the
        top left corner of `inv(L)`, and nothing has to be factorised again.
        """
        penalised = self.gram + self.ridge * np.eye(len(self.gram))
        # SciPy could exploit the triangle, but its threads and NumPy's would fight for the cores.
        return np.tril(np.linalg.inv(np.linalg.cholesky(penalised)))

"""The closed form of support vector machines with an RBF kernel.

A copy x scores the sum, over the support vectors s, of a coefficient times exp(-γ|x - s|²).
Multiplied out, the exponent is

    γ (2 x·s - |x|² - |s|²).

The product x·s is a sum over the switches that are on in x. So the exponents for all support
vectors and all copies are one matrix product, of a vector side and a copy side:

    entry              vector side                  copy side
    for each switch    2γ (the switch's terms)·s    the mask, over the copy's length
    then one more      -γ                           |x|²
    and a last         -γ|s|²                       1
"""

from collections.abc import Sequence

import numpy as np
from sklearn.utils.extmath import row_norms
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.text.closed_forms.form import (
    ClosedForm,
    Terms,
    measure_lengths,
    sum_powers,
)
from crowdclean.models.internals import Calibration, RbfWeights

# Kernel values that are computed at once: few enough to stay in the processor's cache.
_KERNEL_ENTRIES = 200_000


class RbfForm(ClosedForm):
    """A copy's score is a weighted sum of how close it is to each support vector.

    Attributes:
        vectors: Sparse, terms by support vectors.
        vector_squares: Each support vector's squared length.
        gamma: How quickly the kernel falls with the squared distance.
        coefficients: Scores by support vectors, after calibration.
    """

    def __init__(self, weights: RbfWeights, calibration: Calibration, norm: str | None) -> None:
        super().__init__(weights.intercepts, calibration, norm)
        self.vectors = weights.vectors.T.tocsr()
        self.vector_squares = row_norms(weights.vectors, squared=True)
        self.gamma = weights.gamma
        self.coefficients = (calibration.slope * weights.coefficients).astype(np.float32)

    @override
    def _score(self, batch: Sequence[Terms], masks: Array) -> Array:
        if self.norm:
            scales = 1 / measure_lengths(batch, masks, self.norm)
        else:
            scales = np.ones((len(batch), 1), dtype=np.float32)
        copy_squares = sum_powers(batch, masks, power=2) * scales**2

        # All documents share two buffers. Dask's workers hand freed memory back to the system,
        # and fetching it again would cost more than the arithmetic.
        n_copies = masks.shape[1]
        n_vectors = len(self.vector_squares)
        block_size = max(16, _KERNEL_ENTRIES // n_vectors)
        copy_buffer = np.empty((len(masks) + 2, n_copies), dtype=np.float32)
        kernel_buffer = np.empty(n_vectors * block_size, dtype=np.float32)

        scores = np.empty((len(self.coefficients), len(batch), n_copies), dtype=np.float32)
        for number, terms in enumerate(batch):
            vector_side = self._build_vector_side(terms)
            copy_side = copy_buffer[: vector_side.shape[1]]
            _fill_copy_side(copy_side, masks, scales[number], copy_squares[number])
            for first in range(0, n_copies, block_size):
                block = slice(first, first + block_size)
                kernel = _compute_kernel(vector_side, copy_side[:, block], kernel_buffer)
                scores[:, number, block] = self.coefficients @ kernel
        return scores

    def _build_vector_side(self, terms: Terms) -> Array:
        """Return a row for each support vector, with two entries more than there are switches."""
        n_switches = terms.switches.max() + 1
        n_vectors = len(self.vector_squares)
        # An entry of `shared` is a term that the document and a support vector both have.
        shared = self.vectors[terms.columns]
        n_entries = np.diff(shared.indptr)
        cells = (terms.switches * n_vectors).repeat(n_entries) + shared.indices
        addends = (2 * self.gamma * terms.values).repeat(n_entries) * shared.data
        products = np.bincount(cells, addends, n_switches * n_vectors)

        side = np.empty((n_switches + 2, n_vectors), dtype=np.float32)
        side[:n_switches] = products.reshape(n_switches, n_vectors)
        side[-2] = -self.gamma
        side[-1] = -self.gamma * self.vector_squares
        return side.T


def _fill_copy_side(copy_side: Array, masks: Array, scales: Array, squares: Array) -> None:
    n_switches = len(copy_side) - 2
    np.multiply(masks[:n_switches], scales, out=copy_side[:n_switches])
    copy_side[-2] = squares
    copy_side[-1] = 1


def _compute_kernel(vector_side: Array, copy_side: Array, buffer: Array) -> Array:
    """Return the kernel, support vectors by copies, as a view of the buffer."""
    n_vectors = len(vector_side)
    n_copies = copy_side.shape[1]
    kernel = buffer[: n_vectors * n_copies].reshape(n_vectors, n_copies)
    np.matmul(vector_side, copy_side, out=kernel)
    np.exp(kernel, out=kernel)
    return kernel

"""Sums that do not depend on the order of adding."""

import numpy as np

from crowdclean.core.values import Array


def round_for_exact_sums(values: Array) -> Array:
    """Each row rounded to a grid on which single precision adds any subset of it without error.

    A product with a 0/1 matrix is then the same in any batch and on any processor, though matrix libraries
    add in an order of their own. Each value moves by at most a ten-millionth of its row's absolute sum.
    """
    _, exponent = np.frexp(np.abs(values).sum(axis=-1, keepdims=True))
    step = np.ldexp(values.dtype.type(1), np.maximum(exponent, -100) - 23)
    grid = values / step
    np.rint(grid, out=grid)
    grid *= step
    return np.asarray(grid, dtype=np.float32)

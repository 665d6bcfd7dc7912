"""Sums that do not depend on the order of adding."""

import numpy as np

from crowdclean.core.values import Array

_FRACTION_BITS = 23  # Of a number in single precision.
_LOWEST_EXPONENT = -100  # Keeps the step of a row of tiny values from underflowing.


def round_for_exact_sums(values: Array) -> Array:
    """Round each row so that single precision adds any subset of it without error.

    Matrix libraries add in an order of their own. After this rounding, a product with a matrix of
    zeros and ones is nevertheless the same in any batch and on any processor.

    Returns:
        The values in single precision, each a whole multiple of its row's step, which is a power
        of two. A value moves by at most about a ten-millionth of its row's absolute sum.
    """
    largest_sums = np.abs(values).sum(axis=-1, keepdims=True)
    _, exponents = np.frexp(largest_sums)
    step_exponents = np.maximum(exponents, _LOWEST_EXPONENT) - _FRACTION_BITS
    steps = np.ldexp(values.dtype.type(1), step_exponents)
    rounded = values / steps
    np.rint(rounded, out=rounded)
    rounded *= steps
    return np.asarray(rounded, dtype=np.float32)

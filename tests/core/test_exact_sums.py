import math

import numpy as np

from crowdclean.core.exact_sums import round_for_exact_sums


def test_rounded_values_barely_move_and_add_up_exactly_in_any_order():
    rng = np.random.default_rng(0)
    values = rng.lognormal(sigma=3, size=500)
    rounded = round_for_exact_sums(values)
    assert np.abs(rounded - values).max() <= 1.2e-7 * values.sum()
    for _ in range(5):
        running_sums = np.cumsum(rng.permutation(rounded), dtype=np.float32)
        assert float(running_sums[-1]) == math.fsum(rounded)

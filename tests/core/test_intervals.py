import pytest
from scipy.stats import binomtest

from crowdclean.core.intervals import compute_wilson_interval


@pytest.mark.parametrize(("n_successes", "n"), [(0, 10), (3, 10), (10, 10), (81, 263)])
def test_the_interval_is_wilsons(n_successes, n):
    expected = binomtest(n_successes, n).proportion_ci(method="wilson")
    assert compute_wilson_interval(n_successes / n, n) == pytest.approx(tuple(expected), abs=1e-7)

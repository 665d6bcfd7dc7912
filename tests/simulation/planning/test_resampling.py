import numpy as np
import pytest
from scipy.special import ndtr

from crowdclean.simulation.planning.resampling import Resampler
from crowdclean.tasks.evidence import Contrast, Sample


def compare_with_zero(paths):
    """A z-test for values whose standard deviation is 1, so that its power is known."""
    mean = np.mean(paths["a"])
    return [Contrast("x", "a", "zero", mean, abs(mean) * len(paths["a"]) ** 0.5 > 1.96)]


def make_resampler(mean, n_pooled):
    values = np.random.default_rng(0).normal(size=n_pooled)
    values = mean + (values - values.mean()) / values.std()
    return Resampler(Sample({"a": values.tolist()}, compare_with_zero), seed=0)


@pytest.mark.parametrize("mean", [0.3, -0.5])
def test_the_size_is_that_of_the_textbook(mean):
    resampler = make_resampler(mean, n_pooled=2000)
    size = resampler.find_size(0, 0.8)
    assert size == pytest.approx((2.8 / mean) ** 2, rel=0.12)
    power, low, high = resampler.estimate_power(0, size)
    assert power >= 0.8
    assert low < ndtr(abs(mean) * size**0.5 - 1.96) < high


def test_the_simulation_error_covers_a_small_pool():
    # With as many pooled paths as the study has, the true power could be anything from 20% to 99%.
    small = make_resampler(0.5, n_pooled=30).estimate_power(0, 30)
    large = make_resampler(0.5, n_pooled=3000).estimate_power(0, 30)
    assert small.low < 0.45
    assert large.low > 0.65


def test_a_difference_that_needs_too_many_paths_has_no_size():
    assert make_resampler(0.05, n_pooled=2000).find_size(0, 0.8) is None


def test_noise_is_the_pooled_means_own():
    assert make_resampler(0, n_pooled=100).measure_noise(0) == pytest.approx(0.258, rel=0.2)


def test_a_clear_result_in_the_wrong_direction_is_no_power():
    def always_clear(paths):
        return [Contrast("x", "a", "zero", np.mean(paths["a"]), is_clear=True)]

    resampler = Resampler(Sample({"a": [-1, 1.01] * 50}, always_clear), seed=0)
    assert resampler.estimate_power(0, 3).power == pytest.approx(0.5, abs=0.08)

import math

import numpy as np
import pytest
from scipy import stats

from crowdclean.analysis.group_statistics import compare_means, estimate_mean, measure_mean

N_STUDIES = 1500


def measure_alone(values):
    return measure_mean(np.array(values, dtype=float), np.arange(len(values)))


def test_independent_people_get_students_interval():
    values = [1, 4, 2, 8, 5]
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert estimate_mean(measure_alone(values))[1:3] == pytest.approx(expected)


def test_more_people_who_repeat_their_group_do_not_narrow_the_interval():
    copied = measure_mean(np.repeat([1.0, 4, 2], 10), np.repeat([0, 1, 2], 10))
    assert copied == pytest.approx(measure_alone([1, 4, 2]))


def test_one_group_has_no_interval_and_no_test():
    one_group = measure_mean(np.array([1.0, 5, 3]), np.zeros(3))
    assert math.isnan(estimate_mean(one_group).low)
    assert math.isnan(compare_means(one_group, measure_alone([1, 2, 3])).p)


def test_arms_without_any_spread_are_tested_by_counting():
    assert compare_means(measure_alone([5, 5]), measure_alone([4, 4])).p == pytest.approx(1 / 3)
    assert compare_means(measure_alone([5] * 6), measure_alone([4] * 6)).p < 0.01
    assert compare_means(measure_alone([0.1] * 3), measure_alone([0.1] * 7)).p == 1


def draw_on_paths(rng, groups):
    """Half of the variance lies between paths."""
    return rng.normal(size=groups.max() + 1)[groups] + rng.normal(size=len(groups))


def draw_minutes(rng, groups):
    return rng.lognormal(-0.125, 0.5, len(groups)) - 1


def draw_ratings(rng, groups):
    return rng.choice([1, 2, 3, 4, 5], len(groups), p=[0.05, 0.1, 0.2, 0.4, 0.25]) - 3.7


# Every draw has a true mean of 0.
@pytest.mark.parametrize(
    ("draw", "group_sizes"),
    [
        (draw_on_paths, [9] * 3),
        (draw_on_paths, [3] * 10),
        (draw_on_paths, [1, 1, 2, 6, 12]),
        (draw_minutes, [1] * 20),
        (draw_ratings, [1] * 20),
    ],
)
def test_intervals_cover_the_truth_and_equal_arms_are_seldom_told_apart(draw, group_sizes):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(len(group_sizes)), group_sizes)
    n_covering = n_false_claims = 0
    for _ in range(N_STUDIES):
        first, second = (measure_mean(draw(rng, groups), groups) for _ in range(2))
        estimate = estimate_mean(first)
        n_covering += estimate.low <= 0 <= estimate.high
        n_false_claims += compare_means(first, second).p < 0.05
    assert 0.915 < n_covering / N_STUDIES < 0.99
    assert n_false_claims / N_STUDIES < 0.06

import math

import numpy as np
import pytest
from scipy import stats

from crowdclean.analysis.statistics import (
    estimate_difference,
    estimate_score,
    measure_alpha,
)

# In 225ths, the variance of this matrix's mean has 7 from the paths and 6.5 from the documents,
# and their interaction is 2. The paths have 2 degrees of freedom, and the documents 4.
MATRIX = np.array([[1, 1, 1, 1, 0], [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]], dtype=float)
MEAN = 7 / 15
STANDARD_ERROR = math.sqrt((7 + 6.5 - 2) / 225)
FREEDOM = 1 / (7 / 11.5 / 2 + 4.5 / 11.5 / 4)


def draw_scores(rng, n_paths, difficulty, spread):
    """Return right or wrong for each path and document. By symmetry, half are right."""
    skill = rng.normal(0, spread, (n_paths, 1))
    noise = rng.normal(0, 0.5, (n_paths, len(difficulty)))
    return (skill + difficulty + noise > 0).astype(float)


def assert_agrees_with_scipy(estimate, test):
    assert (estimate.low, estimate.high) == pytest.approx(tuple(test.confidence_interval()))
    assert estimate.p == pytest.approx(test.pvalue)


def test_a_difference_counts_the_variance_of_paths_and_of_documents():
    estimate = estimate_difference(MATRIX, np.zeros((1, 5)))
    student = stats.t(FREEDOM, loc=MEAN, scale=STANDARD_ERROR)
    assert estimate == pytest.approx((MEAN, *student.interval(0.95), 2 * student.cdf(0)))


def test_a_scores_interval_solves_wilsons_equation():
    estimate = estimate_score(MATRIX)
    n_effective = MEAN * (1 - MEAN) / STANDARD_ERROR**2
    quantile = stats.t.ppf(0.975, FREEDOM)
    assert estimate.low < estimate.mean == pytest.approx(MEAN)
    assert estimate.high > MEAN
    for end in (estimate.low, estimate.high):
        assert abs(end - MEAN) == pytest.approx(quantile * math.sqrt(end * (1 - end) / n_effective))


def test_two_fixed_models_get_the_paired_t_test():
    first, second = np.random.default_rng(0).random((2, 1, 12))
    test = stats.ttest_rel(first[0], second[0])
    assert_agrees_with_scipy(estimate_difference(first, second), test)


def test_arms_that_vary_only_by_path_get_welchs_test():
    first = np.array([0.9, 0.7, 0.8, 0.95])
    second = np.array([0.3, 0.6, 0.75])
    estimate = estimate_difference(np.outer(first, np.ones(6)), np.outer(second, np.ones(6)))
    assert_agrees_with_scipy(estimate, stats.ttest_ind(first, second, equal_var=False))


def test_the_interaction_never_takes_the_variance_below_that_of_the_documents():
    scores = np.array([[1, 0, 1, 1, 0], [0, 1, 1, 1, 0]], dtype=float)
    test = stats.ttest_1samp(scores.mean(axis=0), 0)
    assert_agrees_with_scipy(estimate_difference(scores, np.zeros((1, 5))), test)


def test_without_any_variance_a_difference_gets_the_sign_test():
    right = np.ones((2, 6))
    p = stats.binomtest(6, 6).pvalue
    share = stats.binomtest(0, 6).proportion_ci().high  # Of documents that may be otherwise.
    estimate = estimate_difference(np.zeros((1, 6)), right)
    assert estimate == pytest.approx((-1, -1, 2 * share - 1, p))
    assert estimate_difference(right, right) == pytest.approx((0, -share, share, 1))


@pytest.mark.parametrize("published", [0, 0.5, 0.9, 1])
def test_a_perfect_score_is_clearly_ahead_only_once_its_exact_interval_is(published):
    for n_documents in (2, 5, 6, 9, 10, 40, 1000):
        right = np.ones((1, n_documents))
        estimate = estimate_difference(right, published * right)
        least_score = stats.binomtest(n_documents, n_documents).proportion_ci().low
        assert estimate.low <= least_score - published + 1e-9
        assert (estimate.p < 0.05) == (estimate.low > 0)


def test_one_document_supports_no_claim():
    assert estimate_difference(np.ones((3, 1)), np.zeros((1, 1))).p == pytest.approx(0.5)


@pytest.mark.parametrize(("n_paths", "spread"), [(3, 0.3), (10, 0.3), (10, 0.05)])
def test_intervals_cover_and_identical_arms_rarely_differ(n_paths, spread):
    rng = np.random.default_rng(0)
    covered = []
    differed = []
    for _ in range(1000):
        difficulty = rng.normal(0, 1, 300)
        first = draw_scores(rng, n_paths, difficulty, spread)
        second = draw_scores(rng, n_paths, difficulty, spread)
        interval = estimate_score(first)
        covered.append(interval.low <= 0.5 <= interval.high)
        differed.append(estimate_difference(first, second).p < 0.05)
    assert 0.925 < np.mean(covered) < 0.975
    assert 0.02 < np.mean(differed) < 0.07


def test_a_perfect_score_still_has_an_interval():
    estimate = estimate_score(np.ones((3, 50)))
    assert 0.9 < estimate.low < 0.95
    assert estimate.low == pytest.approx(50 / (50 + stats.t.ppf(0.975, 49) ** 2))
    assert estimate.high == 1


def test_alpha_of_krippendorffs_binary_example():
    first = np.array([0, 1, 0, 0, 0, 0, 0, 0, 1, 0])
    second = np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert measure_alpha(first + second, np.full(10, 2)) == pytest.approx(0.095, abs=0.001)


@pytest.mark.parametrize(
    ("n_vetoes", "n_votes"), [([0, 1], [1, 1]), ([0, 0, 1], [2, 3, 1]), ([2, 3], [2, 3])]
)
def test_alpha_is_undefined_if_no_two_votes_could_disagree(n_vetoes, n_votes):
    assert math.isnan(measure_alpha(np.array(n_vetoes), np.array(n_votes)))

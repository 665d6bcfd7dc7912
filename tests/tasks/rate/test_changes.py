from itertools import combinations, product

import numpy as np
import pytest
from scipy import stats

from crowdclean.tasks.rate.changes import Counts, compare_changes, estimate_change


def list_changes(counts):
    return [-1] * counts.n_lost + [1] * counts.n_gained + [0] * (counts.n_always + counts.n_never)


def test_seven_who_lose_trust_and_none_who_gain_it_are_as_rare_as_seven_like_coins():
    change = estimate_change(Counts(n_always=3, n_lost=7, n_gained=0, n_never=17))
    assert change.difference == pytest.approx(-7 / 27)
    assert change.p == pytest.approx(2 / 2**7)


@pytest.mark.parametrize("counts", [Counts(1, 0, 0, 0), Counts(9, 0, 0, 0), Counts(4, 2, 2, 1)])
def test_no_net_change_is_no_evidence_and_still_has_an_interval(counts):
    change = estimate_change(counts)
    assert (change.difference, change.p) == (0, 1)
    assert -1 <= change.low < 0 < change.high <= 1


@pytest.mark.parametrize("chances", [(0.1, 0.3, 0.05, 0.55), (0.7, 0.1, 0.1, 0.1)])
def test_the_interval_holds_the_true_change_about_as_often_as_it_says(chances):
    n = 12
    tables = [Counts(*cells, n - sum(cells)) for cells in product(range(n + 1), repeat=3)]
    possible = [counts for counts in tables if counts.n_never >= 0]
    truth = chances[2] - chances[1]
    is_covered = [change.low <= truth <= change.high for change in map(estimate_change, possible)]
    assert 0.94 < stats.multinomial.pmf(possible, n, chances) @ is_covered < 0.995


@pytest.mark.parametrize("seed", range(8))
def test_the_test_of_two_arms_counts_every_way_of_dealing_the_workers(seed):
    rng = np.random.default_rng(seed)
    first = Counts(*rng.multinomial(rng.integers(1, 7), [0.2, 0.6, 0.1, 0.1]).tolist())
    second = Counts(*rng.multinomial(rng.integers(1, 7), [0.2, 0.1, 0.5, 0.2]).tolist())
    everyone = list_changes(first) + list_changes(second)
    totals = np.array([sum(dealt) for dealt in combinations(everyone, first.n)])
    gaps = abs(totals / first.n - (sum(everyone) - totals) / second.n)

    result = compare_changes(first, second)
    assert result.p == pytest.approx((gaps >= abs(result.difference) - 1e-9).mean())
    assert result.low < result.difference < result.high or abs(result.difference) >= 1
    assert compare_changes(second, first) == pytest.approx(
        (-result.difference, -result.high, -result.low, result.p)
    )


def test_arms_in_which_nobody_changes_do_not_differ():
    assert compare_changes(Counts(5, 0, 0, 0), Counts(0, 0, 0, 4)).p == pytest.approx(1)

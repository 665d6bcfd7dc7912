"""The gain from a sample of the differing documents, and how often its interval holds."""

import math
from itertools import product

import numpy as np
import pytest
from scipy.stats import multivariate_hypergeom

from crowdclean.tasks.label.content import CANNOT_TELL, decide_label
from crowdclean.tasks.label.drawing import draw_differing
from crowdclean.tasks.label.gain import Tally, choose_risk, count_labels, estimate_gain


def estimate(tally, n_differing, n_classes=2, n_documents=1000):
    sizes = {"n_differing": n_differing, "n_documents": n_documents, "n_classes": n_classes}
    return estimate_gain(tally, **sizes, risk=0.05)


def test_gain_is_the_share_that_differs_times_the_lead_there():
    gain = estimate(Tally(n_new_right=40, n_old_right=10), 200)
    assert gain.estimate == pytest.approx(0.2 * (0.8 - 0.2))
    assert 0 < gain.low < gain.estimate < gain.high < 0.2


@pytest.mark.parametrize(("tally", "n_classes"), [(Tally(7, 3), 2), (Tally(7, 3, 5), 4)])
def test_labelling_all_that_differ_gives_the_gain_exactly(tally, n_classes):
    assert estimate(tally, sum(tally), n_classes)[:3] == (0.004, 0.004, 0.004)


def test_models_that_never_differ_are_equally_accurate():
    assert estimate(Tally(), 0) == (0, 0, 0, "same")


@pytest.mark.parametrize(
    ("tally", "verdict"),
    [
        (Tally(5, 0), "unclear"),
        (Tally(6, 0), "better"),
        (Tally(0, 6), "worse"),
        (Tally(6, 0, n_unclear=1), "unclear"),
        (Tally(21, 20), "unclear"),
    ],
)
def test_a_lead_that_a_coin_could_give_is_no_verdict_even_with_all_labelled(tally, verdict):
    assert estimate(tally, sum(tally)).verdict == verdict


def test_one_label_bounds_the_gain_as_on_paper():
    # With 2 hits in 100, one draw finds one with a chance under 2.5%. So there are at least 3.
    gain = estimate(Tally(n_new_right=1), 100)
    assert (gain.low, gain.high) == ((3 - 97) / 1000, 0.1)


def test_without_any_label_there_is_no_estimate():
    gain = estimate(Tally(n_missing=50), 200)
    assert math.isnan(gain.estimate)
    assert (gain.low, gain.high) == (-0.2, 0.2)


@pytest.mark.parametrize("n_classes", [2, 5])
def test_the_interval_holds_whatever_the_unclear_and_missing_documents_are(n_classes):
    unknown = estimate(Tally(20, 5, n_unclear=3, n_missing=2), 300, n_classes)
    all_for_old = estimate(Tally(20, 10), 300, n_classes)
    all_for_new = estimate(Tally(25, 5), 300, n_classes)
    assert (unknown.low, unknown.high) == (all_for_old.low, all_for_new.high)
    assert unknown.estimate == pytest.approx(0.3 * 15 / 28)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(("n_differing", "n_drawn"), [(6, 5), (30, 3), (40, 9), (500, 8)])
def test_the_interval_covers_the_true_gain_at_least_95_times_in_100(
    n_differing, n_drawn, n_classes
):
    """The chance is summed over every possible sample, for lopsided and even truths."""
    samples = [s for s in product(range(n_drawn + 1), repeat=n_classes) if sum(s) == n_drawn]
    gains = [estimate(Tally(*sample), n_differing, n_classes) for sample in samples]
    rng = np.random.default_rng(0)
    for _ in range(60):
        truth = rng.multinomial(n_differing, rng.dirichlet([0.5] * n_classes))
        true_gain = (truth[0] - truth[1]) / 1000
        is_held = [gain.low <= true_gain <= gain.high for gain in gains]
        chances = multivariate_hypergeom.pmf(samples, truth, n_drawn)
        assert chances[is_held].sum() >= 0.95, truth


def test_asking_for_more_labels_never_spends_more_than_five_in_100():
    risks = [choose_risk(n_doublings) for n_doublings in range(30)]
    assert risks[:3] == pytest.approx([0.03, 0.01, 0.005])
    assert sum(risks) <= 0.05


def test_labels_are_counted_by_which_model_they_bear_out():
    labels = ["a", "a", "b", "c", CANNOT_TELL, None]
    assert count_labels((label, "a", "b") for label in labels) == Tally(2, 1, 1, 1, 1)


@pytest.mark.parametrize(
    ("answers", "label"),
    [
        (["a", "b", "a"], "a"),
        (["a", "b"], CANNOT_TELL),
        (["a", CANNOT_TELL, CANNOT_TELL], "a"),
        ([CANNOT_TELL], CANNOT_TELL),
    ],
)
def test_most_people_decide_and_a_tie_is_unclear_in_any_order(answers, label):
    assert decide_label(answers) == decide_label(reversed(answers)) == label


def test_a_larger_sample_begins_with_the_smaller_and_has_only_differing_documents():
    new, old = ["a"] * 40, ["a", "b"] * 20
    small, large, whole = (draw_differing(new, old, size, [0]) for size in (5, 10, 99))
    assert small == large[:5] != sorted(small)
    assert sorted(whole) == list(range(1, 40, 2))

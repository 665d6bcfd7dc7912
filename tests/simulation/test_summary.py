import pandas as pd
import pytest
from scipy.stats import binomtest

from crowdclean.simulation.summary import estimate_power, summarise_runs


def make_comparisons(verdicts, differences=0.0):
    comparisons = pd.DataFrame({"verdict": verdicts, "difference": differences})
    return comparisons.assign(
        seed=comparisons.index, arm="a", round=1, against="uncleaned", kind="start"
    )


def test_accuracy_is_summed_up_over_the_seeds_of_each_value_in_the_order_given():
    runs = pd.DataFrame(
        {"error": [0.3, 0.3, 0.3, 0.1, 0.1, 0.1], "accuracy": [0.6, 0.1, 0.2, 0.9, 0.9, 0.6]}
    )
    summary = summarise_runs(
        runs.assign(arm="a", round=1, n_tasks=5).iloc[:, [0, 2, 3, 4, 1]], ["error"]
    )
    assert summary["error"].tolist() == [0.3, 0.1]
    assert summary["accuracy"].tolist() == pytest.approx([0.3, 0.8])
    assert summary["lowest"].tolist() == [0.1, 0.6]
    assert summary["highest"].tolist() == [0.6, 0.9]


def test_power_counts_clear_gains_and_harm_clear_losses():
    comparisons = make_comparisons(
        ["better", "better", "worse", "unclear", "unclear"], [0.4, 0.3, -0.2, 0.0, 0.0]
    )
    (row,) = estimate_power(comparisons, []).itertuples()
    interval = binomtest(2, 5).proportion_ci(0.95, method="wilson")
    assert row.n_seeds == 5
    assert row.difference == pytest.approx(0.1)
    assert (row.power, row.harm) == pytest.approx((0.4, 0.2))
    assert (row.low, row.high) == pytest.approx((interval.low, interval.high))


def test_a_single_path_has_no_power_to_estimate():
    power = estimate_power(make_comparisons(["one path", "one path"]), [])
    assert power[["power", "low", "high", "harm"]].isna().all(axis=None)

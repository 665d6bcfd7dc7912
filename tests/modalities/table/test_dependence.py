import pandas as pd

from tests.support.training import train


def test_the_dependence_on_a_date_is_traced_at_dates_in_their_order():
    days = pd.date_range("2020-01-01", periods=60).strftime("%Y-%m-%d")
    rows = pd.DataFrame({"joined": days, "label": ["old"] * 30 + ["recent"] * 30})
    model = train(data={"train": rows, "test": None, "ood": None, "table": True})
    dependence = model.learner.measure_feature_effects(model).dependence
    assert set(dependence["value"]) < set(days)
    assert dependence["value"].is_monotonic_increasing
    assert dependence["probability"].iloc[0] < 0.1 < 0.9 < dependence["probability"].iloc[-1]

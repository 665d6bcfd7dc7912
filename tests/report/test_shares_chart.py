import pandas as pd
import pytest

from crowdclean.report.shares_chart import draw_shares


def test_the_true_shares_come_first_and_the_others_count_the_predictions(results):
    cells = pd.DataFrame(draw_shares(results.snapshot).spec["data"]["values"])
    assert cells.groupby("order")["arm"].first().tolist() == ["True share", "paper", "ours"]
    assert cells.query("arm == 'True share'")["share"].tolist() == [0.5, 0.5]

    models = results.models.query("arm == 'paper' and round == 1")["model"]
    predictions = results.predictions.query("split == 'ood'")
    predicted = predictions[predictions["model"].isin(models)]["predicted"]
    drawn = cells.query("arm == 'paper' and round == 1").set_index("class")["share"]
    assert drawn.to_dict() == pytest.approx(predicted.value_counts(normalize=True).to_dict())

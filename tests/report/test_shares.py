import pytest

from crowdclean.report.shares import describe_shares


def test_the_true_shares_count_the_labels_and_the_others_the_predictions(results):
    shares = describe_shares(results.snapshot)
    assert shares.true == {"astro": 0.5, "sport": 0.5}
    assert list(shares.predicted) == ["paper", "ours"]

    models = results.models.query("arm == 'paper' and round == 1")["model"]
    predictions = results.predictions.query("split == 'ood'")
    predicted = predictions[predictions["model"].isin(models)]["predicted"]
    counted = predicted.value_counts(normalize=True).to_dict()
    assert shares.predicted["paper"][1] == pytest.approx(counted)

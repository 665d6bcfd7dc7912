import numpy as np
import pytest
from sklearn import metrics

from crowdclean.analysis.curves import tabulate_curves, tabulate_gold, tabulate_paths
from crowdclean.analysis.statistics import estimate_score
from tests.support.hand_built import OOD_LABELS, encode, list_rows


def test_a_round_is_the_mean_of_its_paths_and_not_of_its_models(example):
    curves = tabulate_curves(example, ["accuracy"], ["ood"])
    assert list_rows(curves, "arm", "round", "split", "metric", "mean", "n", "n_paths") == [
        ("crowd", 0, "ood", "accuracy", 0.4, 1, 1),
        ("crowd", 1, "ood", "accuracy", 0.7, 2, 2),
        ("crowd", 2, "ood", "accuracy", 0.825, 3, 2),  # The paths have 0.85 and 0.8.
        ("alone", 0, "ood", "accuracy", 0.4, 1, 1),
        ("alone", 1, "ood", "accuracy", 0.5, 1, 1),
    ]


def test_minutes_add_up_the_used_work_and_an_unfinished_round_is_marked(example):
    curves = tabulate_curves(example, ["accuracy"], ["ood"])
    assert list_rows(curves, "minutes", "finished", "interval") == [
        (0, True, "documents only"),
        (3, True, "paths and documents"),
        (6, False, "paths and documents"),
        (0, True, "documents only"),
        (0.75, True, "documents only"),
    ]


def test_the_interval_is_that_of_the_paths_by_documents(example):
    right = np.array([[1, 1, 1, 1, 1, 0.5, 1, 1, 0.5, 0.5], [1, 0, 1, 1, 1, 1, 1, 1, 1, 0]])
    expected = estimate_score(right)
    row = tabulate_curves(example, ["accuracy"], ["ood"]).iloc[2]
    assert (row["low"], row["high"]) == pytest.approx((expected.low, expected.high))


def test_every_split_and_metric_has_a_curve(example):
    curves = tabulate_curves(example).query("arm == 'alone' and round == 1")
    means = curves.set_index(["split", "metric"])["mean"]
    truth = encode(OOD_LABELS)
    predicted = encode("sssaaassaa")
    assert means["ood"].to_dict() == pytest.approx(
        {
            "accuracy": 0.5,
            "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
            "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
            "auc": metrics.roc_auc_score(truth, predicted),
            "share:astro": 0.5,
            "share:sport": 0.5,
        }
    )
    assert means["test"].tolist() == [1, 1, 1, 1, 0.5, 0.5]


def test_each_path_has_a_line_that_starts_at_the_uncleaned_model(example):
    paths = tabulate_paths(example, "accuracy")
    assert list_rows(paths.query("split == 'ood'"), "arm", "round", "path", "mean") == [
        ("crowd", 0, 1, 0.4),
        ("crowd", 0, 2, 0.4),
        ("crowd", 1, 1, 0.8),
        ("crowd", 1, 2, 0.6),
        ("crowd", 2, 1, 0.85),
        ("crowd", 2, 2, 0.8),
        ("alone", 0, 1, 0.4),
        ("alone", 1, 1, 0.5),
    ]
    assert paths.query("split == 'test'")["mean"].tolist() == [1, 1, 0.75, 1, 1, 1, 1, 1]


def test_gold_has_the_published_figures_and_the_trained_models(example):
    gold = tabulate_gold(example)
    assert list_rows(gold.query("metric in ('accuracy', 'auc')")) == [
        ("published", "ood", "accuracy", 0.55, True),
        ("topic", "test", "accuracy", 0.75, False),
        ("topic", "test", "auc", 0.75, False),
        ("topic", "ood", "accuracy", 0.9, False),
        ("topic", "ood", "auc", 0.875, False),
    ]


def test_simulated_curves_are_the_means_of_the_scores(simulated):
    keys = ["arm", "round", "split", "metric"]
    means = simulated.scores.groupby(keys)["value"].mean()
    curves = simulated.curves.set_index(keys)
    assert curves["mean"].to_dict() == pytest.approx(means.to_dict())
    assert curves["mean"].between(curves["low"], curves["high"]).all()

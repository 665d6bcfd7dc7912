import numpy as np
import pytest
from sklearn import metrics

from crowdclean.models.scoring import METRICS, encode_labels, list_metrics, name_metric, score


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_scikit_learns(n_classes, seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(n_classes, 80, p=rng.dirichlet([8] * n_classes))
    probabilities = rng.integers(1, 5, (80, n_classes)) + np.eye(n_classes)[truth]  # With ties.
    probabilities /= probabilities.sum(axis=1, keepdims=True)
    predicted = probabilities.argmax(axis=1)
    ranked_by = probabilities[:, 1] if n_classes == 2 else probabilities
    expected = {
        "accuracy": metrics.accuracy_score(truth, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, predicted),
        "macro_f1": metrics.f1_score(truth, predicted, average="macro"),
        "auc": metrics.roc_auc_score(truth, ranked_by, multi_class="ovr"),
    }
    classes = list("abcd")[:n_classes]
    for position, name in enumerate(classes):
        expected[f"share:{name}"] = (predicted == position).mean()
    assert score(truth, probabilities, classes) == pytest.approx(expected)


def test_a_class_that_never_occurs_is_left_out_of_the_averages():
    truth = np.array([0, 0, 2, 2])
    found = score(truth, np.eye(3)[[0, 2, 2, 2]], ["a", "b", "c"])
    assert found["balanced_accuracy"] == pytest.approx((1 / 2 + 1) / 2)
    assert found["macro_f1"] == pytest.approx((2 / 3 + 4 / 5) / 2)
    assert found["auc"] == pytest.approx(3 / 4)


@pytest.mark.parametrize("decimals", [1, 12])  # One decimal gives many ties.
@pytest.mark.parametrize("metric", METRICS)
def test_the_documents_values_are_the_jackknifes(metric, decimals):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 600, p=[0.5, 0.3, 0.2])
    probabilities = (rng.random((600, 3)) + 0.4 * np.eye(3)[truth]).round(decimals)
    values = METRICS[metric](truth, probabilities)
    for document in range(40):
        others = np.arange(600) != document
        without = METRICS[metric](truth[others], probabilities[others]).mean()
        assert values[document] == pytest.approx(600 * values.mean() - 599 * without, abs=0.02)


def test_auc_needs_two_classes():
    classes = ["a", "b"]
    assert "auc" in list_metrics(encode_labels(["b", "a"], classes), classes)
    assert "auc" not in list_metrics(encode_labels(["b", "b"], classes), classes)


def test_metrics_have_names_for_readers():
    assert name_metric("macro_f1") == "Macro F1"
    assert name_metric("share:sport") == "Share predicted “sport”"

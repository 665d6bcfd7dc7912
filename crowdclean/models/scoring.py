"""Metrics, each as one number a document whose mean is the metric.

For accuracy that number is 1 or 0. For the others it is the document's jackknife pseudo-value in the limit
(DeLong's, for AUC), so one formula gives an interval for every metric.
"""

from collections.abc import Callable, Sequence

import numpy as np

from crowdclean.core.values import Array

SHARE = "share:"  # Followed by a class: the share of documents predicted to be of it.


def _accuracy(truth: Array, probabilities: Array) -> Array:
    return np.asarray(probabilities.argmax(axis=1) == truth, dtype=float)


def _balanced_accuracy(truth: Array, probabilities: Array) -> Array:
    right, sizes = _accuracy(truth, probabilities), np.bincount(truth)
    recalls = np.bincount(truth, right) / np.maximum(sizes, 1)
    return np.asarray(
        (recalls.sum() + (right - recalls[truth]) * len(truth) / sizes[truth])
        / np.count_nonzero(sizes)
    )


def _macro_f1(truth: Array, probabilities: Array) -> Array:
    predicted = probabilities.argmax(axis=1)
    n_classes = probabilities.shape[1]
    right = predicted == truth
    sizes = np.bincount(truth, minlength=n_classes) + np.bincount(predicted, minlength=n_classes)
    f1 = 2 * np.bincount(truth, right, n_classes) / np.maximum(sizes, 1)
    influence = (2 * right - f1[truth]) / sizes[truth] - f1[predicted] / sizes[predicted]
    return np.asarray((f1.sum() + influence * len(truth)) / np.count_nonzero(sizes))


def _auc(truth: Array, probabilities: Array) -> Array:
    """One class against the rest, averaged over the classes that occur."""
    classes = np.unique(truth)[-1:] if probabilities.shape[1] == 2 else np.unique(truth)
    values = np.zeros(len(truth))
    for label in classes:
        positive = truth == label
        _, levels = np.unique(probabilities[:, label], return_inverse=True)
        positives, negatives = (
            np.bincount(levels, side) / side.sum() for side in (positive, ~positive)
        )
        negatives_below = negatives.cumsum() - negatives / 2
        positives_above = 1 - positives.cumsum() + positives / 2
        placement = np.where(positive, negatives_below[levels], positives_above[levels])
        auc = placement[positive].mean()
        values += auc + (placement - auc) / np.where(positive, positive.mean(), 1 - positive.mean())
    return values / len(classes)


METRICS: dict[str, Callable[[Array, Array], Array]] = {
    "accuracy": _accuracy,
    "balanced_accuracy": _balanced_accuracy,
    "macro_f1": _macro_f1,
    "auc": _auc,
}


def encode_labels(labels: Sequence[str], classes: Sequence[str]) -> Array:
    position = {name: number for number, name in enumerate(classes)}
    return np.array([position[label] for label in labels])


def list_metrics(truth: Array, classes: Sequence[str]) -> list[str]:
    """The metrics that these true labels allow: AUC needs two classes."""
    return [
        *(name for name in METRICS if name != "auc" or len(set(truth.tolist())) > 1),
        *(SHARE + name for name in classes),
    ]


def score_documents(
    metric: str, truth: Array, probabilities: Array, classes: Sequence[str]
) -> Array:
    if metric.startswith(SHARE):
        return _accuracy(
            np.full(len(truth), classes.index(metric.removeprefix(SHARE))), probabilities
        )
    return METRICS[metric](truth, probabilities)


def score(truth: Array, probabilities: Array, classes: Sequence[str]) -> dict[str, float]:
    """Every metric for one model on one split."""
    means = {
        name: score_documents(name, truth, probabilities, classes).mean()
        for name in list_metrics(truth, classes)
    }
    return {name: round(float(mean), 12) for name, mean in means.items()}


_METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro F1",
    "auc": "AUC",
}


def name_metric(metric: str) -> str:
    return _METRIC_NAMES.get(metric) or f"Share predicted “{metric.removeprefix(SHARE)}”"

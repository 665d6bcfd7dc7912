"""The metrics by which models are scored.

Each metric is computed as one number for each document, and the mean of those numbers is the
metric. For accuracy the number is 1 or 0. For the others it is the metric plus the document's
influence on it, which is what the jackknife's pseudo-value tends to in a large sample (for AUC,
this is DeLong's method). So one formula for the variance of a mean gives every metric an interval.

Throughout, `truth` holds each document's true class as a position in the list of classes, and
`probabilities` has a row for each document and a column for each class. The predicted class is the
most probable one or, in a tie, the first.
"""

from collections.abc import Callable, Sequence

import numpy as np

from crowdclean.core.values import Array

# With a class's name after it, the metric that is the share of documents predicted as that class.
SHARE = "share:"


def _score_accuracy(truth: Array, probabilities: Array) -> Array:
    return np.asarray(probabilities.argmax(axis=1) == truth, dtype=float)


def _score_balanced_accuracy(truth: Array, probabilities: Array) -> Array:
    """Average the recall over the classes that occur."""
    is_right = _score_accuracy(truth, probabilities)
    class_sizes = np.bincount(truth)
    recalls = np.bincount(truth, weights=is_right) / np.maximum(class_sizes, 1)
    influence = (is_right - recalls[truth]) * len(truth) / class_sizes[truth]
    return np.asarray((recalls.sum() + influence) / np.count_nonzero(class_sizes))


def _score_macro_f1(truth: Array, probabilities: Array) -> Array:
    """Average F1 over the classes that occur or are predicted."""
    n_classes = probabilities.shape[1]
    predicted = probabilities.argmax(axis=1)
    is_right = predicted == truth
    n_true = np.bincount(truth, minlength=n_classes)
    n_predicted = np.bincount(predicted, minlength=n_classes)
    n_right = np.bincount(truth, weights=is_right, minlength=n_classes)
    denominators = n_true + n_predicted
    f1 = 2 * n_right / np.maximum(denominators, 1)

    # A document bears on the F1 of its true class, and on that of its predicted class.
    on_true_class = (2 * is_right - f1[truth]) / denominators[truth]
    on_predicted_class = -f1[predicted] / denominators[predicted]
    influence = (on_true_class + on_predicted_class) * len(truth)
    return np.asarray((f1.sum() + influence) / np.count_nonzero(denominators))


def _score_auc(truth: Array, probabilities: Array) -> Array:
    """Average the AUC of one class against the rest over the classes that occur."""
    labels = np.unique(truth)
    if probabilities.shape[1] == 2:
        labels = labels[-1:]  # Both classes have the same AUC.
    total = np.zeros(len(truth))
    for label in labels:
        total += _score_binary_auc(truth == label, probabilities[:, label])
    return total / len(labels)


def _score_binary_auc(is_positive: Array, probability: Array) -> Array:
    # Documents of equal probability share a rank, and each such tie counts as half right.
    _, ranks = np.unique(probability, return_inverse=True)
    is_negative = ~is_positive
    positives_at_rank = np.bincount(ranks, weights=is_positive) / is_positive.sum()
    negatives_at_rank = np.bincount(ranks, weights=is_negative) / is_negative.sum()
    negatives_below = negatives_at_rank.cumsum() - negatives_at_rank / 2
    positives_above = 1 - positives_at_rank.cumsum() + positives_at_rank / 2

    # DeLong's placement is the share of the other class that a document is rightly ordered with.
    placement = np.where(is_positive, negatives_below[ranks], positives_above[ranks])
    auc = placement[is_positive].mean()
    positive_share = is_positive.mean()
    own_class_share = np.where(is_positive, positive_share, 1 - positive_share)
    return np.asarray(auc + (placement - auc) / own_class_share)


# Each takes `truth` and `probabilities`, and returns one number for each document.
METRICS: dict[str, Callable[[Array, Array], Array]] = {
    "accuracy": _score_accuracy,
    "balanced_accuracy": _score_balanced_accuracy,
    "macro_f1": _score_macro_f1,
    "auc": _score_auc,
}

_METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro F1",
    "auc": "AUC",
}


def encode_labels(labels: Sequence[str], classes: Sequence[str]) -> Array:
    """Return each label's position in `classes`."""
    position_of = {name: position for position, name in enumerate(classes)}
    return np.array([position_of[label] for label in labels])


def list_metrics(truth: Array, classes: Sequence[str]) -> list[str]:
    """Return the metrics that these true classes allow, and then each class's share.

    AUC is left out if all the documents are of one class.
    """
    metrics = list(METRICS)
    if len(np.unique(truth)) < 2:
        metrics.remove("auc")
    return metrics + [SHARE + name for name in classes]


def score_documents(
    metric: str, truth: Array, probabilities: Array, classes: Sequence[str]
) -> Array:
    """Return one number for each document, whose mean is the metric."""
    if metric.startswith(SHARE):
        position = classes.index(metric.removeprefix(SHARE))
        return np.asarray(probabilities.argmax(axis=1) == position, dtype=float)
    return METRICS[metric](truth, probabilities)


def score(truth: Array, probabilities: Array, classes: Sequence[str]) -> dict[str, float]:
    """Return all of `list_metrics` for one model on one split, rounded to 12 decimals."""
    scores = {}
    for metric in list_metrics(truth, classes):
        mean = score_documents(metric, truth, probabilities, classes).mean()
        scores[metric] = abs(round(float(mean), 12))  # Rounding may leave a zero with a sign.
    return scores


def name_metric(metric: str) -> str:
    """Return what charts and reports call a metric, such as "Macro F1"."""
    if metric in _METRIC_NAMES:
        return _METRIC_NAMES[metric]
    return f"Share predicted “{metric.removeprefix(SHARE)}”"

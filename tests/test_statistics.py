import numpy as np
import pytest
from sklearn import metrics

from crowdclean.analysis.statistics import (
    correct_holm,
    estimate_difference,
    estimate_score,
    measure_alpha,
)
from crowdclean.models.scoring import METRICS, score


def draw_scores(rng, n_paths, difficulty, spread):
    """Right or wrong for each path and document. By symmetry the true accuracy is one half."""
    return (
        rng.normal(0, spread, (n_paths, 1))
        + difficulty
        + rng.normal(0, 0.5, (n_paths, len(difficulty)))
        > 0
    ).astype(float)


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("seed", range(3))
def test_metrics_equal_scikit_learns(n_classes, seed):
    rng = np.random.default_rng(seed)
    truth = rng.choice(n_classes, 80, p=rng.dirichlet([8] * n_classes))
    chances = rng.integers(1, 5, (80, n_classes)) + np.eye(n_classes)[truth]  # With ties.
    chances /= chances.sum(axis=1, keepdims=True)
    predicted = chances.argmax(axis=1)
    found = score(truth, chances, list("abcd")[:n_classes])
    assert found["accuracy"] == pytest.approx(metrics.accuracy_score(truth, predicted))
    assert found["balanced_accuracy"] == pytest.approx(
        metrics.balanced_accuracy_score(truth, predicted)
    )
    assert found["macro_f1"] == pytest.approx(metrics.f1_score(truth, predicted, average="macro"))
    assert found["auc"] == pytest.approx(
        metrics.roc_auc_score(
            truth, chances[:, 1] if n_classes == 2 else chances, multi_class="ovr"
        )
    )
    assert found["share:a"] == pytest.approx((predicted == 0).mean())


@pytest.mark.parametrize("metric", METRICS)
def test_documents_values_are_the_jackknifes(metric):
    rng = np.random.default_rng(0)
    truth = rng.choice(3, 600, p=[0.5, 0.3, 0.2])
    chances = rng.random((600, 3)) + 0.4 * np.eye(3)[truth]
    values = METRICS[metric](truth, chances)
    left_out = np.array(
        [
            METRICS[metric](np.delete(truth, i), np.delete(chances, i, axis=0)).mean()
            for i in range(40)
        ]
    )
    assert values[:40] == pytest.approx(600 * values.mean() - 599 * left_out, abs=0.02)


@pytest.mark.parametrize(("n_paths", "spread"), [(3, 0.3), (10, 0.3), (10, 0.05)])
def test_intervals_cover_and_identical_arms_rarely_differ(n_paths, spread):
    rng, covered, differed = np.random.default_rng(0), [], []
    for _ in range(1000):
        difficulty = rng.normal(0, 1, 300)
        first, second = (draw_scores(rng, n_paths, difficulty, spread) for _ in range(2))
        interval = estimate_score(first)
        covered.append(interval.low <= 0.5 <= interval.high)
        differed.append(estimate_difference(first, second).p < 0.05)
    assert 0.925 < np.mean(covered) < 0.975
    assert 0.02 < np.mean(differed) < 0.07


def test_a_perfect_score_still_has_an_interval():
    estimate = estimate_score(np.ones((3, 50)))
    assert 0.9 < estimate.low < 0.95
    assert estimate.high == 1


def test_holms_correction():
    assert correct_holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )


def test_alpha_of_krippendorffs_binary_example():
    first = np.array([0, 1, 0, 0, 0, 0, 0, 0, 1, 0])
    second = np.array([1, 1, 1, 0, 0, 1, 0, 0, 0, 0])
    assert measure_alpha(first + second, np.full(10, 2)) == pytest.approx(0.095, abs=0.001)

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.special import softmax

from crowdclean.models.baselines import ThresholdReset


def predict(probabilities, class_sizes):
    return (
        ThresholdReset(np.array(probabilities), class_sizes).probabilities.argmax(axis=1).tolist()
    )


def predict_two_classes(second_class, class_sizes):
    return predict([[1 - p, p] for p in second_class], class_sizes)


def draw_biased_model(seed):
    """Return probabilities that are anything from timid to saturated, and the random generator."""
    rng = np.random.default_rng(seed)
    n_classes = rng.integers(2, 7)
    logits = rng.normal(size=(rng.integers(10, 120), n_classes)) + 2 * rng.normal(size=n_classes)
    return softmax(rng.choice([0.1, 1, 40]) * logits, axis=1), rng


@pytest.mark.parametrize(
    ("class_sizes", "expected"),
    [([10, 10], [1, 0, 1, 0]), ([30, 10], [1, 0, 0, 0]), ([10, 30], [1, 0, 1, 1])],
)
def test_the_likeliest_documents_fill_a_classs_training_share(class_sizes, expected):
    assert predict_two_classes([0.9, 0.6, 0.8, 0.7], class_sizes) == expected


def test_the_odd_document_goes_to_the_class_with_the_largest_remainder():
    assert predict_two_classes([0.6, 0.7, 0.8], [45, 55]) == [0, 1, 1]  # 1.35 and 1.65
    assert predict_two_classes([0.6, 0.7, 0.8], [50, 50]) == [0, 0, 1]


def test_tied_documents_stay_together_on_the_side_that_is_nearer_to_the_shares():
    assert predict_two_classes([0.6, 0.7, 0.7, 0.7, 0.9, 0.9], [1, 1]) == [0, 0, 0, 0, 1, 1]
    assert predict_two_classes([0.6, 0.6, 0.7, 0.7, 0.7, 0.9], [1, 1]) == [0, 0, 1, 1, 1, 1]


def test_a_constant_model_predicts_the_commonest_class_or_else_stays_as_it_is():
    assert predict_two_classes([0.9] * 4, [3, 1]) == [0] * 4
    assert predict_two_classes([0.9] * 4, [1, 1]) == [1] * 4
    assert predict([[0.2, 0.3, 0.5]] * 6, [4, 1, 1]) == [0] * 6


def test_saturated_probabilities_are_ordered_by_the_other_classs():
    assert predict([[1e-30, 1], [0, 1], [1e-20, 1], [1e-40, 1]], [1, 1]) == [0, 1, 0, 1]


@pytest.mark.parametrize("seed", range(30))
def test_the_classes_get_their_shares_by_the_likeliest_assignment(seed):
    probabilities, rng = draw_biased_model(seed)
    n_documents, n_classes = probabilities.shape
    quotas = 1 + rng.multinomial(n_documents - n_classes, rng.dirichlet([1] * n_classes))

    predicted = predict(probabilities, 7 * quotas)

    assert np.bincount(predicted).tolist() == quotas.tolist()
    # The Hungarian method, given a column for each document of each class's quota.
    columns = np.repeat(np.arange(n_classes), quotas)
    _, chosen = linear_sum_assignment(np.log(probabilities)[:, columns], maximize=True)
    assert predicted == columns[chosen].tolist()


@pytest.mark.parametrize("seed", range(5))
def test_a_forests_coarse_votes_come_no_further_from_the_shares_in_any_order(seed):
    rng = np.random.default_rng(seed)
    probabilities = rng.multinomial(5, [0.7, 0.2, 0.1], size=90) / 5
    predicted = np.array(predict(probabilities, [1, 1, 1]))

    before = np.bincount(probabilities.argmax(axis=1), minlength=3)
    after = np.bincount(predicted, minlength=3)
    assert np.abs(after - 30).sum() < np.abs(before - 30).sum()
    order = rng.permutation(90)
    assert predict(probabilities[order], [1, 1, 1]) == predicted[order].tolist()

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB

from crowdclean.models.linear import contrast, read_linear


@pytest.mark.parametrize("kind", [LogisticRegression, MultinomialNB, ComplementNB])
def test_the_weights_give_the_log_odds_of_the_second_class(kind):
    counts = np.array([[3, 0], [2, 1], [1, 1], [0, 2]])
    estimator = kind().fit(counts, ["a", "a", "a", "b"])
    (coefficients,), (intercept,) = read_linear(estimator)
    first, second = estimator.predict_proba(counts).T
    assert counts @ coefficients + intercept == pytest.approx(np.log(second / first))


def test_three_classes_are_each_set_against_their_mean():
    assert contrast(np.array([1.0, 2.0, 6.0])).tolist() == [-2, -1, 3]

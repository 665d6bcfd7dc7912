import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from crowdclean import explain
from tests.support.explained_models import TEXTS, as_two_classes


@pytest.mark.parametrize("method", ["lime", "greedy", "rules"])
def test_a_word_that_a_black_box_ignores_is_no_reason(method):
    def model(texts):
        return as_two_classes(
            [0.9 if {"rocket", "moon"} & set(text.split()) else 0.2 for text in texts]
        )

    # "aaa" goes with the prediction better than any word that the model reads.
    texts = [text + " aaa" * bool(model([text]).argmax()) for text in TEXTS]
    explanations = explain(model, texts, method, samples=400)
    assert set().union(*(found.weights for found in explanations)) == {"rocket", "moon"}


def test_words_that_back_each_other_up_are_both_reasons():
    def either(texts):
        return as_two_classes([0.9 if "aa" in text or "bb" in text else 0.1 for text in texts])

    [found] = explain(either, ["aa cc bb dd ee"])
    assert set(found.weights) == {"aa", "bb"}


def test_a_constant_column_contributes_to_the_bias():
    rows = np.column_stack([np.arange(20.0), np.full(20, 5.0)])
    model = LogisticRegression(fit_intercept=False).fit(rows, rows[:, 0] > 9)
    [found] = explain(model, rows[-1:], "contributions", train=rows)
    assert list(found.weights) == ["0"]
    assert found.bias + found.weights["0"] == pytest.approx(model.decision_function(rows)[-1])

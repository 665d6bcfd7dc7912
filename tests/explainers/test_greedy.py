import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from crowdclean.core.words import cut_words
from tests.support.explained_models import (
    PASSENGERS,
    as_two_classes,
    train_on_passengers,
    train_on_texts,
)


def test_removing_the_words_flips_the_prediction_and_removing_fewer_does_not():
    pipeline = train_on_texts(CountVectorizer(), LogisticRegression())
    texts = ["alpha monday north rocket puck the"]
    [found] = explain(pipeline, texts, "greedy", words=10)
    [cut_short] = explain(pipeline, texts, "greedy", words=2)
    assert found.label == "astro"
    assert found.flipped is True
    assert cut_short.flipped is False
    assert pipeline.predict(cut_words(texts, found.weights)) == ["sport"]
    assert pipeline.predict(cut_words(texts, list(found.weights)[1:])) == ["astro"]


def test_a_weight_is_the_probability_lost_and_the_search_ends_when_nothing_is_lost():
    def model(texts):
        return as_two_classes([0.7 + 0.2 * ("aa" in text) - 0.1 * ("bb" in text) for text in texts])

    [found] = explain(model, ["aa bb cc"], "greedy")
    assert found.weights == pytest.approx({"aa": 0.2})
    assert found.flipped is False


def test_a_cell_is_replaced_by_a_typical_one():
    tree = train_on_passengers(DecisionTreeClassifier(random_state=0))
    child = pd.DataFrame({"age": [3], "fare": [0.1], "deck": ["B"]})
    [found] = explain(tree, child, "greedy", train=PASSENGERS)
    assert list(found.weights) == ["age"]
    assert found.flipped is True

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from crowdclean.core.words import cut_words
from crowdclean.explainers.explanation import Explanation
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


def test_a_cell_takes_the_nearest_usual_value_that_flips_and_the_card_shows_it():
    tree = train_on_passengers(DecisionTreeClassifier(random_state=0))
    child = pd.DataFrame({"age": [3], "fare": [0.1], "deck": ["B"]})
    [found] = explain(tree, child, "greedy", train=PASSENGERS)
    assert list(found.changes) == ["age"]
    assert 20 <= found.changes["age"] < 30
    assert (found.flipped, found.label_after) == (True, False)
    card = found._repr_html_()
    assert "age is 3<" in card
    assert f"if it were {found.changes['age']}" in card
    assert "its answer would be “False”" in card


def test_every_class_can_flip_on_a_linear_boundary():
    rows = np.random.default_rng(0).normal(size=(200, 3))
    model = LogisticRegression().fit(rows, rows.sum(axis=1) > 1)
    explanations = explain(model, rows[:20], "greedy", train=rows)
    assert {found.label for found in explanations} == {False, True}
    assert all(found.flipped for found in explanations)


def test_a_flip_is_found_where_no_single_change_helps():
    tree = train_on_passengers(DecisionTreeClassifier(random_state=0))
    rich_child = pd.DataFrame({"age": [3], "fare": [0.9], "deck": ["A"]})
    [found] = explain(tree, rich_child, "greedy", train=PASSENGERS)
    assert found.flipped
    assert set(found.changes) in ({"age", "fare"}, {"age", "deck"})

    def either(texts):
        return as_two_classes([0.9 if "aa" in text or "bb" in text else 0.1 for text in texts])

    filler = " ".join(f"w{number}x" for number in range(60))
    [found] = explain(either, [f"aa {filler} bb"], "greedy")
    assert found.flipped
    assert set(found.weights) == {"aa", "bb"}


def test_a_flip_is_found_by_helping_one_rival_alone():
    def model(texts):
        answers = []
        for text in texts:
            spread = 0.1 * ("aa" not in text) + 0.1 * ("bb" not in text)
            lift = 0.12 * ("cc" not in text) + 0.12 * ("dd" not in text)
            answers.append([0.6 - 1.5 * spread / 2 - lift, 0.2 + lift, 0.1 + spread, 0.1 + spread])
        return np.array(answers)

    [found] = explain(model, ["aa bb cc dd"], "greedy", words=2)
    assert found.flipped
    assert set(found.weights) == {"cc", "dd"}


def test_a_flip_is_not_claimed_if_the_words_that_then_meet_undo_it():
    texts = ["not good", "not good", "very good", "very good", "good", "not", ""]
    labels = ["bad", "bad", "fine", "fine", "fine", "fine", "fine"]
    pipeline = make_pipeline(CountVectorizer(ngram_range=(1, 2)), LogisticRegression(C=100))
    pipeline.fit([*texts, *["not at"] * 4], [*labels, *["bad"] * 4])
    [found] = explain(pipeline, ["not at good"], "greedy")
    assert pipeline.predict(["not at good", "not good"]).tolist() == ["bad", "bad"]
    assert list(found.weights) == ["not"]


def test_changes_that_do_not_flip_say_so_and_a_shortened_flip_claims_nothing():
    rows = np.random.default_rng(0).random((50, 2))
    [found] = explain(lambda rows: as_two_classes(0.6 + rows[:, 0] / 3), rows, "greedy")[:1]
    assert (found.flipped, found.label_after, list(found.changes)) == (False, None, ["0"])
    assert "less sure of the same answer" in found._repr_html_()

    flip = Explanation("astro", weights={"aa": 0.2, "bb": 0.1}, flipped=True)
    assert flip.restrict(["aa", "bb"]).flipped
    assert not flip.restrict(["aa"]).flipped

import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from crowdclean.core.errors import ModelError
from tests.support.explained_models import (
    PASSENGERS,
    TEXTS,
    THREE_LABELS,
    add_up,
    train_on_passengers,
    train_on_texts,
)


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(max_depth=4, random_state=0),
        RandomForestClassifier(10, random_state=0),
    ],
)
def test_the_bias_and_the_weights_add_up_to_the_probability(estimator):
    text_model = train_on_texts(TfidfVectorizer(), estimator, labels=THREE_LABELS)
    table_model = train_on_passengers(estimator)
    for model, documents in [(text_model, TEXTS), (table_model, PASSENGERS)]:
        explanations = explain(model, documents, "tree-path", words=None)
        assert add_up(explanations) == pytest.approx(model.predict_proba(documents).max(axis=1))


def test_a_split_on_an_absent_word_says_that_it_is_absent():
    tree = make_pipeline(CountVectorizer(), DecisionTreeClassifier())
    tree.fit(["aa bb", "aa", "aa", "aa"], [1, 0, 0, 0])
    [found] = explain(tree, ["aa"], "tree-path")
    assert found.bias == 0.75
    assert found.weights == {"bb": 0.25}
    assert found.conditions["bb"][0].op == "lacks"


def test_a_model_without_trees_is_refused():
    pipeline = train_on_texts(CountVectorizer(), LogisticRegression())
    with pytest.raises(ModelError, match="black box"):
        explain(pipeline.predict_proba, TEXTS, "tree-path")
    with pytest.raises(ModelError, match="a decision tree or a forest, not LogisticRegression"):
        explain(pipeline, TEXTS, "tree-path")


def test_a_subclass_that_predicts_in_its_own_way_is_refused():
    class Smoothed(DecisionTreeClassifier):
        def predict_proba(self, inputs):
            return 0.05 + 0.9 * super().predict_proba(inputs)

    pipeline = train_on_texts(CountVectorizer(), Smoothed(random_state=0))
    with pytest.raises(ModelError, match="Smoothed, whose trees do not give its probabilities"):
        explain(pipeline, TEXTS, "tree-path")


@pytest.mark.parametrize(
    ("estimator", "field"),
    [
        (DecisionTreeClassifier(random_state=0), "tree_"),
        (RandomForestClassifier(3, random_state=0), "estimators_"),
    ],
)
def test_a_model_that_lacks_a_field_is_refused(estimator, field):
    pipeline = train_on_passengers(estimator)
    # It predicts as before, like a version of scikit-learn that has renamed the field.
    twin = train_on_passengers(estimator)[-1]
    pipeline[-1].predict_proba = twin.predict_proba
    pipeline[-1].predict = twin.predict
    delattr(pipeline[-1], field)
    with pytest.raises(ModelError, match=r'cannot read this .* Use "lime"'):
        explain(pipeline, PASSENGERS, "tree-path")

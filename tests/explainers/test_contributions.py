import numpy as np
import pytest
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.svm import SVC

from crowdclean import explain
from crowdclean.core.errors import ModelError
from tests.support.explained_models import (
    LABELS,
    PASSENGERS,
    TEXTS,
    THREE_LABELS,
    add_up,
    train_on_passengers,
    train_on_texts,
)

COUNTS = np.random.default_rng(0).poisson(1 + np.outer(LABELS == "astro", np.arange(6)) / 3)


@pytest.mark.parametrize("labels", [LABELS, THREE_LABELS], ids=["two", "three"])
@pytest.mark.parametrize(
    "steps",
    [
        [TfidfVectorizer()],
        [TfidfVectorizer(ngram_range=(1, 2))],
        [CountVectorizer(), SelectKBest(chi2)],
    ],
)
def test_contributions_add_up_to_the_score(steps, labels):
    pipeline = train_on_texts(*steps, LogisticRegression(), labels=labels)
    scores = pipeline.decision_function(TEXTS)
    expected = np.abs(scores) if scores.ndim == 1 else scores.max(axis=1)
    explanations = explain(pipeline, TEXTS, "contributions", words=None)
    assert add_up(explanations) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("estimator", [MultinomialNB(), BernoulliNB(), GaussianNB()])
def test_naive_bayes_contributions_add_up_to_the_log_odds(estimator):
    logs = estimator.fit(COUNTS, LABELS).predict_log_proba(COUNTS)
    explanations = explain(estimator, COUNTS, "contributions", words=None)
    assert add_up(explanations) == pytest.approx(np.abs(logs[:, 0] - logs[:, 1]))


def test_a_categorys_contribution_goes_to_its_column():
    pipeline = train_on_passengers(LogisticRegression())
    rows = PASSENGERS[:5]
    explanations = explain(pipeline, rows, "contributions", train=PASSENGERS)
    assert set(explanations[0].weights) == {"age", "fare", "deck"}
    assert add_up(explanations) == pytest.approx(np.abs(pipeline.decision_function(rows)))


def test_weights_that_belong_to_no_word_are_refused():
    pipeline = train_on_texts(CountVectorizer(), TruncatedSVD(3), LogisticRegression())
    with pytest.raises(ModelError, match="mixes words"):
        explain(pipeline, TEXTS, "contributions")


def test_a_model_that_is_not_additive_is_refused():
    with pytest.raises(ModelError, match="needs a linear model or naive Bayes, not SVC"):
        explain(SVC().fit(COUNTS, LABELS), COUNTS, "contributions")


def test_a_subclass_that_scores_in_its_own_way_is_refused():
    class Contrary(LogisticRegression):
        def decision_function(self, inputs):
            return -super().decision_function(inputs)

    with pytest.raises(ModelError, match=r'has its own decision_function\. Use "lime"'):
        explain(Contrary().fit(COUNTS, LABELS), COUNTS, "contributions")


def test_a_subclass_that_only_trains_in_its_own_way_is_explained():
    class Doubled(LogisticRegression):
        def fit(self, inputs, labels):
            return super().fit(2 * inputs, labels)

    model = Doubled().fit(COUNTS, LABELS)
    explanations = explain(model, COUNTS, "contributions")
    assert add_up(explanations) == pytest.approx(np.abs(model.decision_function(COUNTS)))


@pytest.mark.parametrize(
    ("make_estimator", "field"),
    [
        (LogisticRegression, "coef_"),
        (MultinomialNB, "feature_log_prob_"),
        (BernoulliNB, "binarize"),
        (GaussianNB, "var_"),
    ],
)
def test_a_model_that_lacks_a_field_is_refused(make_estimator, field):
    estimator = make_estimator().fit(COUNTS, LABELS)
    # It predicts as before, like a version of scikit-learn that has renamed the field.
    twin = make_estimator().fit(COUNTS, LABELS)
    estimator.predict_proba = twin.predict_proba
    estimator.predict = twin.predict
    delattr(estimator, field)
    with pytest.raises(ModelError, match='Use "lime"'):
        explain(estimator, COUNTS, "contributions")

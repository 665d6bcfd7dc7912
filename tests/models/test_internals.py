"""A field of scikit-learn's that is gone or has changed must not alter any answer."""

import sys

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from crowdclean import explain
from crowdclean.modalities.text.bag_perturber import BagPerturber
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.modalities.text.terms import TermWeigher
from crowdclean.models import internals
from crowdclean.models.classifier import Classifier
from crowdclean.models.pipelines import takes_text
from tests.support.studies import make_posts
from tests.support.training import score_documents, train

pytestmark = pytest.mark.filterwarnings("ignore:.*`probability`.*:FutureWarning")

POSTS = make_posts(40, 1)
TEXTS = ["rocket rocket the puck omega", "alpha monday goal and the moon"]

# Each case names a pipeline for `fit`, a part of it for `find_part`, and a field of that part.
SVC_FIELDS = ["_gamma", "_probA", "_probB", "support_vectors_", "dual_coef_", "intercept_"]
FIELDS = [
    *[("svc", "estimator", field) for field in SVC_FIELDS],
    ("calibrated", "estimator", "calibrated_classifiers_"),
    ("calibrated", "fold", "estimator"),
    ("calibrated", "fold", "calibrators"),
    ("calibrated", "sigmoid", "a_"),
    ("calibrated", "sigmoid", "b_"),
    ("logistic", "estimator", "coef_"),
    ("logistic", "vectoriser", "idf_"),
    ("bayes", "estimator", "feature_log_prob_"),
]


def fit(name):
    estimators = {
        "svc": lambda: SVC(probability=True, random_state=0),
        "calibrated": lambda: CalibratedClassifierCV(SVC(), ensemble=False, cv=2),
        "logistic": lambda: LogisticRegression(C=10),
        "bayes": MultinomialNB,
    }
    pipeline = make_pipeline(TfidfVectorizer(), estimators[name]())
    return pipeline.fit(POSTS["text"], POSTS["label"])


def find_part(pipeline, part):
    if part == "vectoriser":
        return pipeline[0]
    if part == "estimator":
        return pipeline[-1]
    fold = pipeline[-1].calibrated_classifiers_[0]
    if part == "fold":
        return fold
    return fold.calibrators[0]


def alter_for_us(monkeypatch, owner, field, alter):
    """Alter what crowdclean reads from a field, while scikit-learn still reads the true value."""

    def get_attribute(self, name):
        value = object.__getattribute__(self, name)
        reader = sys._getframe(1).f_globals["__name__"]
        if self is owner and name == field and reader.startswith("crowdclean."):
            return alter(value)
        return value

    monkeypatch.setattr(type(owner), "__getattribute__", get_attribute, raising=False)


def hide(value):
    raise AttributeError


def change_type(value):
    return "something else"


def change_meaning(value):
    """Return other numbers of the same shape, or another type for what is not numbers."""
    if isinstance(value, float | np.ndarray):
        return 1 - 3 * value**2
    return None


def is_quick(pipeline):
    perturber = make_text_perturber(Classifier.wrap(pipeline), TEXTS)
    return isinstance(perturber, BagPerturber) and perturber.closed_form is not None


def assert_explained_as_a_black_box_is(pipeline):
    found = explain(pipeline, TEXTS, samples=100)
    expected = explain(pipeline.predict_proba, TEXTS, samples=100)
    for ours, general in zip(found, expected, strict=True):
        assert ours.label == general.label
        assert ours.weights == pytest.approx(general.weights, abs=1e-6)


@pytest.mark.parametrize("alter", [hide, change_type, change_meaning])
@pytest.mark.parametrize(("name", "part", "field"), FIELDS)
def test_a_missing_or_changed_field_means_the_general_path(name, part, field, alter, monkeypatch):
    assert is_quick(fit(name))
    pipeline = fit(name)  # A new one, because a vectoriser that has passed is not tried again.
    alter_for_us(monkeypatch, find_part(pipeline, part), field, alter)
    assert not is_quick(pipeline)
    assert_explained_as_a_black_box_is(pipeline)


def test_an_estimator_without_tags_is_given_numbers(monkeypatch):
    estimator = SVC()
    alter_for_us(monkeypatch, estimator, "__sklearn_tags__", hide)
    assert not takes_text(estimator)


@pytest.fixture
def ignore_given_idf(monkeypatch):
    """Return a function after which a `TfidfTransformer` heeds only an `idf_` that it learnt."""

    def set_attribute(self, name, value):
        writer = sys._getframe(1).f_globals["__name__"]
        if name != "idf_" or not writer.startswith("crowdclean."):
            object.__setattr__(self, name, value)

    def start():
        monkeypatch.setattr(TfidfTransformer, "__setattr__", set_attribute, raising=False)
        internals._heeds_given_idf.cache_clear()

    yield start
    internals._heeds_given_idf.cache_clear()


def test_training_stays_right_if_a_given_idf_is_ignored(ignore_given_idf):
    decisions = (["alpha"], ["rocket"], {"effect": "focus"})
    expected = score_documents(train(*decisions), TEXTS)
    ignore_given_idf()
    model = train(*decisions)
    assert isinstance(model.pipeline["weigh"].estimator, TermWeigher)
    assert score_documents(model, TEXTS) == pytest.approx(expected)

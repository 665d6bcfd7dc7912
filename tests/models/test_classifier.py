import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import RandomOverSampler
from imblearn.pipeline import make_pipeline as make_imbalanced_pipeline
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier, StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import RFE
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from crowdclean import explain
from crowdclean.core.errors import ModelError
from crowdclean.models.classifier import Classifier
from crowdclean.models.internals import ask_trees
from tests.support.explained_models import LABELS, TEXTS, as_two_classes


def test_classes_come_from_the_model_or_its_method_unless_they_are_given():
    model = LogisticRegression().fit([[0], [1]], ["no", "yes"])
    for given in (model, model.predict_proba):
        assert list(Classifier.wrap(given).classes) == ["no", "yes"]
        assert Classifier.wrap(given, ["cold", "hot"]).classes == ["cold", "hot"]


def test_an_unfitted_model_is_refused():
    with pytest.raises(ModelError, match="LogisticRegression is not a fitted classifier"):
        Classifier.wrap(LogisticRegression())


@pytest.mark.parametrize("answer", [[0.5], [[1.0]], [[np.nan, 1]], [["a", "b"]], [[0, 1], [0, 1]]])
def test_an_answer_that_is_not_probabilities_is_refused(answer):
    with pytest.raises(ModelError, match=r"probabilities of shape \(1, 2\)"):
        Classifier.wrap(lambda texts: answer)(["a text"])


ROWS, THREE_CLASSES = make_classification(150, n_informative=4, n_classes=3, random_state=0)
ONE_AGAINST_ONE = SVC(decision_function_shape="ovo")


class Cautious(Pipeline):
    def predict(self, rows):
        return (self.predict_proba(rows)[:, 1] > 0.9).astype(int)


@pytest.mark.parametrize(
    ("estimator", "labels"),
    [
        (ONE_AGAINST_ONE, THREE_CLASSES),
        (ONE_AGAINST_ONE, np.arange(150) % 4),
        (make_pipeline(StandardScaler(), GridSearchCV(ONE_AGAINST_ONE, {"C": [1]})), THREE_CLASSES),
        (FixedThresholdClassifier(LogisticRegression(), threshold=0.1), THREE_CLASSES == 0),
        (Cautious([("classify", LogisticRegression())]), THREE_CLASSES % 2),
    ],
)
def test_the_label_is_the_models_own_prediction_also_in_scores(estimator, labels):
    model = clone(estimator).fit(ROWS, labels)
    answers = Classifier.wrap(model).answer(ROWS)
    predicted = model.predict(ROWS).tolist()
    assert model.classes_[answers.labels].tolist() == predicted
    assert model.classes_[answers.for_scoring().argmax(axis=1)].tolist() == predicted
    assert answers.for_scoring().sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize(
    "wrap",
    [
        lambda svm: svm,
        lambda svm: RFE(svm, step=5),
        lambda svm: FrozenEstimator(svm.fit(ROWS, THREE_CLASSES)),
        lambda svm: GridSearchCV(make_pipeline(StandardScaler(), svm), {}, cv=2),
        lambda svm: StackingClassifier([("only", LogisticRegression())], svm, cv=2),
    ],
)
def test_scores_of_pairs_of_classes_are_never_taken_for_scores_of_classes(wrap):
    by_pair = wrap(SVC(kernel="linear", decision_function_shape="ovo")).fit(ROWS, THREE_CLASSES)
    by_class = wrap(SVC(kernel="linear")).fit(ROWS, THREE_CLASSES)
    own_scores = by_pair.decision_function(ROWS)
    assert Classifier.wrap(by_pair)(ROWS) == pytest.approx(Classifier.wrap(by_class)(ROWS))
    assert (by_pair.decision_function(ROWS) == own_scores).all()


@pytest.mark.parametrize("threshold", [0.1, 0.9])
def test_a_threshold_changes_neither_the_explained_probability_nor_the_auc(threshold):
    truth = THREE_CLASSES == 0
    model = FixedThresholdClassifier(LogisticRegression(), threshold=threshold).fit(ROWS, truth)
    own = model.predict_proba(ROWS)
    for_scoring = Classifier.wrap(model).answer(ROWS).for_scoring()
    assert roc_auc_score(truth, for_scoring[:, 1]) == roc_auc_score(truth, own[:, 1])

    explanations = explain(model.predict_proba, ROWS, "random")
    assert [found.label for found in explanations] == model.predict(ROWS).tolist()
    expected = own[np.arange(len(ROWS)), model.predict(ROWS).astype(int)]
    assert [found.probability for found in explanations] == pytest.approx(expected)


class Keyword(BaseEstimator):
    """A classifier of raw text, as people write them."""

    def fit(self, texts, labels):
        return self

    def predict_proba(self, texts):
        return as_two_classes([0.9 if "rocket" in text else 0.2 for text in texts])


class NamedKeyword(Keyword):
    classes_ = ("sport", "astro")

    def predict(self, texts):
        return ["astro" if "rocket" in text else "unsure" for text in texts]


def test_a_classifier_of_raw_text_is_explained_with_or_without_classes():
    for model, label in [(Keyword(), 1), (make_pipeline(Keyword()), 1), (NamedKeyword(), "astro")]:
        [found] = explain(model, ["rocket"], "random")
        assert found.label == label
    assert list(explain(Keyword(), ["the rocket flew"])[0].weights) == ["rocket"]
    with pytest.raises(ModelError, match="predicted 'unsure', which is not one of its classes_"):
        explain(NamedKeyword(), ["puck"])


@pytest.mark.parametrize("method", ["lime", "greedy", "rules", "contributions"])
def test_a_sampler_plays_no_part_in_an_explanation(method):
    steps = [TfidfVectorizer(), RandomOverSampler(random_state=0), LogisticRegression()]
    balanced = make_imbalanced_pipeline(*steps).fit(TEXTS, LABELS)
    plain = make_pipeline(steps[0], steps[2])
    assert explain(balanced, TEXTS[:20], method) == explain(plain, TEXTS[:20], method)


@pytest.mark.parametrize("kind", [RandomForestClassifier, ExtraTreesClassifier])
def test_a_forest_asked_tree_by_tree_gives_its_own_probabilities(kind):
    rows, labels = make_classification(60, n_classes=3, n_informative=3, random_state=0)
    forest = kind(5, max_depth=3, class_weight="balanced", random_state=0).fit(rows, labels)
    for inputs in (rows, sparse.csr_matrix(rows), np.where(rows > 1, np.nan, rows)):
        assert np.array_equal(ask_trees(forest, inputs), forest.predict_proba(inputs))


def test_a_forest_still_refuses_columns_in_another_order():
    rows = pd.DataFrame({"age": [1, 2], "fare": [3, 4]})
    forest = RandomForestClassifier(2, random_state=0).fit(rows, ["no", "yes"])
    with pytest.raises(ModelError, match="same order"):
        Classifier.wrap(forest)(rows[["fare", "age"]])

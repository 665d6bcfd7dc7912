import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.svm import SVC

from crowdclean.models.svm import RbfSVM
from tests.support.studies import make_posts

POSTS = make_posts(61, 1)
MATRIX = TfidfVectorizer().fit_transform(POSTS["text"])


@pytest.mark.parametrize("most_precomputed", [100, 10])
@pytest.mark.parametrize(
    "params", [{"C": 100, "gamma": 0.001}, {}, {"gamma": "auto", "class_weight": {"astro": 3}}]
)
def test_our_svm_is_scikit_learns(params, most_precomputed, monkeypatch):
    monkeypatch.setattr("crowdclean.models.svm._MOST_PRECOMPUTED", most_precomputed)
    ours = RbfSVM(tol=1e-6, **params).fit(MATRIX, POSTS["label"])
    theirs = SVC(tol=1e-6, **params).fit(MATRIX, POSTS["label"])
    expected = theirs.decision_function(MATRIX)
    assert ours.decision_function(MATRIX) == pytest.approx(expected, abs=1e-3)


def test_three_classes_are_learnt_one_against_the_rest():
    labels = POSTS["label"].mask(POSTS.index % 3 == 0, "other")
    ours = RbfSVM(tol=1e-6).fit(MATRIX, labels)
    theirs = OneVsRestClassifier(SVC(tol=1e-6)).fit(MATRIX, labels)
    expected = theirs.decision_function(MATRIX)
    assert ours.decision_function(MATRIX) == pytest.approx(expected, abs=1e-3)
    assert list(ours.predict(MATRIX)) == list(theirs.predict(MATRIX))

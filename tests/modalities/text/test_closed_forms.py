import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from crowdclean.modalities.masking_perturber import MaskingPerturber
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.svm import RbfSVM
from tests.support.studies import make_posts

POSTS = make_posts(40, 1)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "make_steps",
    [
        lambda: (TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10)),
        lambda: (TfidfVectorizer(norm="l1", use_idf=False), LinearSVC()),
        lambda: (TfidfVectorizer(ngram_range=(1, 3)), LogisticRegression()),
        lambda: (CountVectorizer(), MultinomialNB()),
        lambda: (CountVectorizer(), TfidfTransformer(), ComplementNB()),
        lambda: (CountVectorizer(binary=True), RbfSVM(C=100, gamma=0.01)),
        lambda: (TfidfVectorizer(ngram_range=(1, 2)), RbfSVM()),
        lambda: (TfidfVectorizer(), SVC()),
        lambda: (CountVectorizer(), CalibratedClassifierCV(SVC(), ensemble=False)),
    ],
)
def test_closed_forms_answer_as_the_model_does(make_steps, n_classes):
    labels = POSTS["label"]
    if n_classes == 3:
        labels = labels.mask(POSTS.index % 3 == 0, "other")
    pipeline = make_pipeline(*make_steps()).fit(POSTS["text"], labels)
    texts = ["rocket rocket the puck omega", *POSTS["text"][:3]]
    perturber = make_text_perturber(Classifier.wrap(pipeline), texts)

    # A wrong closed form falls back on the general path, so its presence must be tested too.
    needs_two_classes = isinstance(pipeline[-1], SVC | CalibratedClassifierCV)
    assert (perturber.closed_form is None) == (needs_two_classes and n_classes == 3)

    rows = range(len(texts))
    switches = [np.arange(len(perturber.list_features(row))) for row in rows]
    shares_on = np.linspace(0, 1, 60)  # From an empty copy to a whole one.
    masks = (np.random.default_rng(0).random((9, 60)) < shares_on).astype(np.float32)
    expected = MaskingPerturber.predict_own_class(perturber, rows, switches, masks)
    assert perturber.predict_own_class(rows, switches, masks) == pytest.approx(expected, abs=1e-4)

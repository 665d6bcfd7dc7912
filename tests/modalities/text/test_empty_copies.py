import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier


@pytest.mark.parametrize("as_black_box", [False, True])
def test_every_copy_of_a_text_without_words_is_the_text_itself(as_black_box):
    pipeline = make_pipeline(TfidfVectorizer(), LogisticRegression())
    pipeline.fit(["moon", "moon", "puck"], ["a", "a", "b"])
    model = pipeline.predict_proba if as_black_box else pipeline
    perturber = make_text_perturber(Classifier.wrap(model), ["?!"])
    copies = perturber.predict_copies(0, np.array([], int), np.ones((0, 2), np.float32))
    assert copies == pytest.approx(pipeline.predict_proba(["?!", "?!"]))

import numpy as np
import pytest
from sklearn.base import clone

from tests.support.studies import make_posts
from tests.support.training import label_texts, score_documents, train

MODELS = [{"kind": f"own_models:{name}"} for name in ("classifier", "words", "box")]
for kind in ("logistic", "svm", "naive-bayes", "forest"):
    for features in ("tfidf", "presence", "counts"):
        MODELS.append({"kind": kind, "features": features})


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_vetoed_word_cannot_move_a_prediction(model):
    texts = ["rocket the puck", "Alpha rocket ALPHA the puck alpha"]
    before = score_documents(train(model=model), texts)
    after = score_documents(train(["alpha"], model=model), texts)
    assert not np.allclose(*before)
    assert np.array_equal(*after)


def test_with_every_word_vetoed_the_commonest_class_is_predicted():
    model = train(["aa", "bb"], data={"train": label_texts(["aa"], ["bb", "bb"])})
    assert list(model.pipeline.predict(["aa", ""])) == ["sport", "sport"]


def test_the_pipeline_can_be_cloned_and_fitted_on_new_documents():
    posts = make_posts(20, 9)
    pipeline = clone(train(["alpha"]).pipeline).fit(posts["text"], posts["label"])
    assert pipeline.score(posts["text"], posts["label"]) == 1

import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from crowdclean import explain
from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.explainers.methods import EXPLAINERS
from crowdclean.settings import Arm
from tests.support.explained_models import TEXTS, train_on_texts


@pytest.fixture(scope="module")
def logistic():
    return train_on_texts(TfidfVectorizer(), LogisticRegression(C=10))


def test_the_study_file_offers_every_explainer():
    offered = Arm.model_json_schema()["properties"]["explainer"]["examples"]
    assert set(offered) == {*EXPLAINERS, "none"}


def test_a_function_that_returns_labels_is_told_the_shape_expected(logistic):
    message = r"shape \(1,\). Expected finite probabilities of shape \(1, 2\)"
    with pytest.raises(ModelError, match=message):
        explain(logistic.predict, ["rocket"])


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([None], {}, "Document 0 is 'None', not a text"),
        (["a"], {"method": "lim"}, "Did you mean 'lime'"),
        (["a"], {"words": 0}, "words=0: give a whole number"),
        (["a"], {"words": 2.5}, "words=2.5: give a whole number"),
        (["a"], {"min_recall": 0}, "min_recall=0: give a share"),
        (["a"], {"samples": 0}, "samples"),
        (["a"], {"train": []}, "train is empty"),
    ],
)
def test_bad_arguments_are_named(logistic, documents, options, message):
    with pytest.raises(CrowdcleanError, match=message):
        explain(logistic, documents, **options)


def test_documents_may_be_an_iterator_or_none_at_all(logistic):
    assert explain(logistic, iter(TEXTS[:2])) == explain(logistic, TEXTS[:2])
    assert explain(logistic, []) == []

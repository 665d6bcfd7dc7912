import pickle
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean import explain, load_study
from crowdclean.core.votes import MARK_EVIDENCE, Decisions
from crowdclean.deployment.predicting import choose_predictor
from crowdclean.deployment.predictors import ExplainerPredictor, InputsPredictor
from crowdclean.deployment.word_predictor import WordPredictor
from crowdclean.study.prepared import PreparedStudy
from tests.support.encoder import write_encoder
from tests.support.modalities import describe_study_of
from tests.support.studies import describe_study, make_posts

TEXTS = ["rocket rocket ROCKET puck alpha", "the moon the moon café", "", "?!", "unseen", "goal"]
VETOES = Decisions({"alpha": -MARK_EVIDENCE, "rocket": MARK_EVIDENCE})


def train(description, decisions=VETOES):
    prepared = PreparedStudy(load_study(description))
    model = prepared.train(prepared.settings.arm[0], decisions)
    return model, choose_predictor(model, prepared.modality)


def assert_as_explained(model, predictor, documents):
    """Each document is asked for alone too, since a batch holds whatever else came in."""
    read, pipeline = model.learner.split_pipeline(model.pipeline)
    background = read(model.learner.splits["train"].contents)
    expected = explain(pipeline, read(documents), predictor.method, train=background)
    probabilities = pipeline.predict_proba(read(documents))
    for row, together in enumerate(predictor.predict(documents)):
        [alone] = predictor.predict(documents[row : row + 1])
        for prediction in (together, alone):
            assert model.learner.classes[prediction.label] == expected[row].label
            np.testing.assert_allclose(prediction.probabilities, probabilities[row], atol=1e-6)
            assert prediction.weights == pytest.approx(expected[row].weights, abs=1e-6)
            assert list(prediction.weights) == list(expected[row].weights)
    assert any(explanation.weights for explanation in expected)


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [{}, {"ngrams": 3}, {"features": "presence"}, {"kind": "naive-bayes", "features": "counts"}],
)
def test_a_linear_model_of_words_takes_the_quickest_way(model, n_classes):
    posts = make_posts(40, 1)
    if n_classes == 3:
        posts.loc[posts["text"].str.contains("moon|goal"), "label"] = "other"
    trained, predictor = train(describe_study(model=model, data={"train": posts}))
    assert type(predictor) is WordPredictor
    assert_as_explained(trained, predictor, [*TEXTS, *posts["text"][:4]])


def test_so_does_a_researchers_own_pipeline_before_and_after_cleaning():
    posts = make_posts(40, 1)
    own = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(posts["text"], posts["label"])
    Path("model.pkl").write_bytes(pickle.dumps(own))
    for effect in ("remove", "focus"):
        description = describe_study({"effect": effect}, model={"fitted": "model.pkl"})
        prepared = PreparedStudy(load_study(description))
        for model in (prepared.load_original(), prepared.train(prepared.settings.arm[0], VETOES)):
            predictor = choose_predictor(model, prepared.modality)
            assert type(predictor) is WordPredictor
            assert_as_explained(model, predictor, [*TEXTS, "ROCKET's alpha-goal"])


def test_a_shortcut_that_answers_differently_is_not_taken():
    trained, _ = train(describe_study())
    estimator = trained.pipeline[-1]
    usual = estimator.predict_proba
    estimator.predict_proba = lambda inputs: 0.25 + usual(inputs) / 2
    predictor = choose_predictor(trained, PreparedStudy(load_study(describe_study())).modality)
    assert type(predictor) is InputsPredictor
    assert_as_explained(trained, predictor, TEXTS)


def test_a_model_without_contributions_is_explained_by_lime():
    trained, predictor = train(describe_study(model={"kind": "svm"}))
    assert predictor.method == "lime"
    assert_as_explained(trained, predictor, TEXTS)


def test_a_model_that_reads_meaning_has_contributions():
    trained, predictor = train(describe_study(model={"embeddings": write_encoder()}))
    assert (type(predictor), predictor.method) == (ExplainerPredictor, "contributions")
    as_exported = trained.learner.train(trained.weighting, weigh_documents=False)
    assert as_exported.pipeline[0].reader.training_vectors is None
    assert_as_explained(as_exported, predictor, TEXTS)


@pytest.mark.parametrize(("kind", "method"), [("logistic", "contributions"), ("svm", "lime")])
def test_rows_are_explained_by_their_columns(kind, method):
    study = describe_study_of("table", {}) | {"model": {"kind": kind}}
    trained, predictor = train(study, Decisions({"age": -1}))
    assert predictor.method == method
    rows = [{"zone": "north", "age": "", "size": "5000"}, {"zone": "east", "age": "1", "size": ""}]
    assert_as_explained(trained, predictor, rows)


def test_a_model_with_every_word_vetoed_still_predicts():
    everything = " ".join(make_posts(40, 1)["text"]).split()
    _, predictor = train(describe_study(), Decisions(dict.fromkeys(everything, -1)))
    assert predictor.predict(["rocket"]) == [(0, [0.5, 0.5], {})]

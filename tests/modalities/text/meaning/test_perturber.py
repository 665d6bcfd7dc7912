import numpy as np
import pytest

import crowdclean
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier
from tests.support.studies import make_posts

TEXTS = ["moon moon goalie alpha and rink south", "galaxy", "galaxy very"]


def make_masks(n_switches):
    """Return every way to set the switches."""
    copies = np.arange(2**n_switches)
    return ((copies >> np.arange(n_switches)[:, None]) & 1).astype(np.float32)


def make_three_classes():
    posts = make_posts(60, 1)
    posts.loc[posts["text"].str.contains("moon"), "label"] = "lunar"
    return {"train": posts}


@pytest.mark.parametrize("kind", ["logistic", "svm"])
@pytest.mark.parametrize("data", [{}, make_three_classes()], ids=["two", "three"])
def test_masks_give_what_the_pipeline_says_of_the_shortened_texts(train, kind, data):
    pipeline = train(model={"kind": kind}, data=data).pipeline
    perturber = make_text_perturber(Classifier.wrap(pipeline), TEXTS)
    masks = make_masks(3)
    for row, text in enumerate(TEXTS):
        words = [perturber.names[feature] for feature in perturber.list_features(row)]
        switches = np.arange(len(words)) % 3
        copies = []
        for mask in masks.T:
            dropped = [
                word for word, switch in zip(words, switches, strict=True) if not mask[switch]
            ]
            copies.append(" ".join(word for word in text.split() if word not in dropped))
        expected = pipeline.predict_proba(copies)

        assert perturber.predict_copies(row, switches, masks) == pytest.approx(expected, abs=1e-5)
        (own,) = perturber.predict_own_class([row], [switches], masks)
        assert own == pytest.approx(expected[:, perturber.labels[row]], abs=1e-4)


@pytest.mark.parametrize("n_words", [47, 48, 49, 96, 130])
def test_the_closed_form_holds_for_a_long_text(train, n_words):
    rng = np.random.default_rng(n_words)
    clues = ["moon", "galaxy", "goalie", "rink"]
    words = [*clues, *(f"new{number}" for number in range(n_words - len(clues)))]
    pipeline = train(vetoed=(), effect="remove").pipeline
    perturber = make_text_perturber(Classifier.wrap(pipeline), [" ".join(words)])
    names = np.array([perturber.names[feature] for feature in perturber.list_features(0)])
    switches = rng.permutation(n_words)
    masks = (rng.random((n_words, 20)) < 0.5).astype(np.float32)
    expected = pipeline.predict_proba([" ".join(names[mask[switches] == 1]) for mask in masks.T])

    (own,) = perturber.predict_own_class([0], [switches], masks)
    assert own == pytest.approx(expected[:, perturber.labels[0]], abs=1e-4)


def test_with_ngrams_the_closed_form_equals_the_general_path(train):
    texts = [*TEXTS, *make_posts(4, 1)["text"]]
    perturber = make_text_perturber(Classifier.wrap(train(model={"ngrams": 2}).pipeline), texts)
    masks = make_masks(8)
    for row in range(len(texts)):
        switches = np.arange(len(perturber.list_features(row)))
        general = perturber.predict_copies(row, switches, masks)
        assert general[-1] == pytest.approx(perturber.probabilities[row], abs=1e-5)
        (own,) = perturber.predict_own_class([row], [switches], masks)
        assert own == pytest.approx(general[:, perturber.labels[row]], abs=1e-4)


@pytest.mark.parametrize("ngrams", [1, 2])
def test_contributions_add_up_to_the_score_and_include_unseen_words(train, ngrams):
    pipeline = train(model={"ngrams": ngrams}).pipeline
    explanations = crowdclean.explain(pipeline, TEXTS, "contributions", words=None)
    for explanation, score in zip(explanations, pipeline.decision_function(TEXTS), strict=True):
        total = explanation.bias + sum(explanation.weights.values())
        assert total == pytest.approx(abs(score), abs=1e-5)
    assert set(explanations[0].weights) == {"moon", "goalie", "and", "rink", "south"}


@pytest.mark.parametrize("method", ["lime", "contributions", "greedy", "rules", "random"])
@pytest.mark.parametrize("texts", [["", "?!"], ["alpha"]])
def test_a_text_with_no_word_left_has_an_empty_explanation(train, method, texts):
    explanations = crowdclean.explain(train().pipeline, texts, method)
    assert [explanation.weights for explanation in explanations] == [{}] * len(texts)


def test_an_explanation_does_not_depend_on_its_batch(train):
    pipeline = train().pipeline
    alone = crowdclean.explain(pipeline, TEXTS[:1])[0]
    assert crowdclean.explain(pipeline, TEXTS[::-1])[-1].weights == pytest.approx(alone.weights)

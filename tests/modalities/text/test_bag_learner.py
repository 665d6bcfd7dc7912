import pandas as pd
import pytest

from tests.support.studies import RELEVANT, make_posts
from tests.support.training import label_texts, score_documents, train


def test_a_veto_takes_its_ngrams_and_creates_no_new_ones():
    posts = label_texts(["not very good"], ["very good indeed"])
    model = train(["very"], model={"ngrams": 2}, data={"train": posts})
    terms = list(model.pipeline[0].get_feature_names_out())
    assert terms == ["good", "good indeed", "indeed", "not"]


def test_focus_infers_relevance_from_spelling():
    posts = label_texts(
        ["rockets rocketry rocketeer monday sunday"] * 3, ["skates skater friday tuesday"] * 3
    )
    model = train(
        ["monday", "friday"], ["rockets", "skates"], {"effect": "focus"}, data={"train": posts}
    )
    weights = dict(zip(model.learner.features, model.weighting.weights, strict=True))
    assert weights["rockets"] > weights["rocketry"] > weights["monday"] == 0
    like_kept = min(weights["rocketry"], weights["skater"])
    like_vetoed = max(weights["sunday"], weights["tuesday"])
    assert like_kept > like_vetoed > 0


def test_focus_weighs_a_document_by_what_is_left_of_it():
    posts = label_texts(["rocket orbit moon comet"] * 2, ["puck rink"] * 2 + ["moon alpha"] * 3)

    def score_moon(*, weigh_documents):
        arm = {"effect": "focus", "weigh_documents": weigh_documents}
        model = train(["alpha"], RELEVANT[:6], arm, data={"train": posts})
        return score_documents(model, ["moon"])[0, 0]

    assert score_moon(weigh_documents=True) > score_moon(weigh_documents=False) + 0.05


@pytest.mark.parametrize(
    ("effect", "params", "has_intercept"),
    [("focus", {}, False), ("focus", {"fit_intercept": True}, True), ("remove", {}, True)],
)
def test_under_focus_a_text_without_clues_leans_to_no_class(effect, params, has_intercept):
    model = train(["alpha"], kept=["moon"], arm={"effect": effect}, model={"params": params})
    assert (model.pipeline.decision_function([""])[0] != 0) == has_intercept


def test_one_huge_document_counts_no_more_than_the_long_ones():
    huge = " ".join(f"word{number}" for number in range(5000))
    posts = pd.concat([make_posts(40, 0), label_texts([huge], [])])
    model = train(["alpha"], ["moon"], {"effect": "focus"}, data={"train": posts})
    weights = model.learner.weigh_documents(model.weighting.weights)
    assert weights[-1] == weights[:-1].max()


@pytest.mark.parametrize(("kind", "is_regularised"), [("logistic", True), ("svm", False)])
def test_only_logistic_regression_is_regularised_by_what_cleaning_takes(kind, is_regularised):
    model = train(["alpha", "omega", "the"], ["moon"], {"effect": "focus"}, model={"kind": kind})
    mean_weight = model.learner.weigh_documents(model.weighting.weights).mean()
    assert (mean_weight < 0.99) == is_regularised

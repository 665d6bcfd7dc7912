import pytest

from crowdclean import load_study
from crowdclean.core.predicates import Predicate
from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.explainers.ranking import rank_explained, rank_on_training
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import SHORTCUTS, describe_study


def test_of_two_classes_a_word_against_one_speaks_for_the_other():
    explanations = [
        Explanation("sport", weights={"moon": -3.0, "puck": 1.0}),
        Explanation("astro", weights={"moon": 1.0}),
    ]
    assert rank_explained(explanations, ["astro", "sport"]) == (
        RankedFeature("moon", 2.0, "astro"),
        RankedFeature("puck", 1.0, "sport"),
    )


def test_of_more_classes_a_word_is_against_one_only_if_it_speaks_for_none():
    explanations = [
        Explanation("sport", weights={"moon": -3.0, "the": -1.0}),
        Explanation("astro", weights={"moon": 1.0}),
    ]
    assert rank_explained(explanations, ["astro", "cars", "sport"]) == (
        RankedFeature("moon", 2.0, "astro"),
        RankedFeature("the", 1.0, "sport", is_against=True),
    )


def test_a_column_is_given_with_the_values_at_which_it_speaks_most():
    young = (Predicate("age", "<", 10),)
    old = (Predicate("age", ">=", 60),)
    explanations = [
        Explanation("lived", weights={"age": 3.0}, conditions={"age": young}),
        Explanation("died", weights={"age": 1.0}, conditions={"age": old}),
    ]
    (ranked,) = rank_explained(explanations, ["died", "lived"])
    assert ranked == RankedFeature("age", 2.0, "lived", conditions=young)


@pytest.mark.parametrize("model", [{}, {"kind": "forest", "params": {"n_estimators": 10}}])
def test_a_model_ranks_its_shortcuts_first_and_never_a_vetoed_word(model):
    prepared = PreparedStudy(load_study(describe_study(model=model)))
    arm = prepared.settings.arm[0]
    ranked = rank_on_training(prepared.train(arm, Decisions({"alpha": -1.0})))
    assert ranked[0].feature in SHORTCUTS[ranked[0].label]
    assert "alpha" not in [line.feature for line in ranked]


def test_a_model_without_features_ranks_none():
    prepared = PreparedStudy(load_study(describe_study()))
    decisions = Decisions(dict.fromkeys(prepared.learner.features, -1.0))
    assert rank_on_training(prepared.train(prepared.settings.arm[0], decisions)) == ()

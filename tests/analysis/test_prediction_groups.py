import pytest

from crowdclean.analysis.prediction_groups import group_explanations, group_predictions
from crowdclean.explainers.explanation import Explanation
from crowdclean.runner.start import restore_study
from crowdclean.study.prepared import PreparedStudy
from tests.support.hand_built import list_rows
from tests.support.studies import SHORTCUTS


def repeat(n_documents, label, **weights):
    return [Explanation(label, weights=weights)] * n_documents


def test_groups_are_by_class_and_then_largest_first():
    explanations = [
        *repeat(8, "sport", puck=1, rink=2, moon=-5),
        *repeat(5, "astro", alpha=1),
        *repeat(7, "astro", moon=3, orbit=1),
        *repeat(4, "astro", puck=-1),  # Nothing supports these, so they are left out.
    ]
    groups = group_explanations(explanations)
    assert list_rows(groups, "predicted", "share", "reasons") == [
        ("astro", 0.35, ["moon", "orbit"]),
        ("astro", 0.25, ["alpha"]),
        ("sport", 0.4, ["rink", "puck"]),
    ]


def test_a_group_names_four_features_and_each_document_counts_alike():
    explanations = [*repeat(1, "astro", loud=100), *repeat(3, "astro", a=1, b=1, c=1, d=1)]
    assert group_explanations(explanations)["reasons"].tolist() == [["a", "b", "c", "d"]]


def test_two_classes_have_at_most_four_groups_each():
    explanations = repeat(5, "sport", puck=1)
    for word in "abcdef":
        explanations += repeat(5, "astro", **{word: 1})
    assert group_explanations(explanations)["predicted"].tolist() == ["astro"] * 4 + ["sport"]


def test_the_uncleaned_models_groups_rest_on_the_shortcuts(example):
    model = PreparedStudy(restore_study(example.study)).train_uncleaned()
    groups = group_predictions(model)
    shares = groups.groupby("predicted")["share"].sum()
    assert shares.to_dict() == pytest.approx({"astro": 0.5, "sport": 0.5})
    for group in groups.itertuples():
        assert set(group.reasons[:3]) == set(SHORTCUTS[group.predicted])

import math

import pytest
from sklearn.linear_model import Ridge

from crowdclean.analysis.words import tabulate_agreement, tabulate_gold_match, tabulate_words
from tests.support.hand_built import HandBuilt, list_rows
from tests.support.studies import RELEVANT


def test_words_count_the_used_votes_with_the_most_voted_first(example):
    words = tabulate_words(example)
    assert list_rows(words, "arm", "feature", "n_votes", "n_vetoes") == [
        ("crowd", "moon", 5, 1),
        ("crowd", "north", 3, 3),
        ("crowd", "the", 3, 1),
        ("crowd", "alpha", 2, 2),
        ("crowd", "omega", 2, 1),
        ("crowd", "puck", 2, 1),
        ("alone", "alpha", 2, 2),
        ("alone", "moon", 2, 0),
        ("alone", "omega", 2, 1),
        ("alone", "puck", 2, 0),
    ]
    rates = [0.2, 1, 1 / 3, 1, 0.5, 0.5, 1, 0, 0.5, 0]
    assert words["veto_rate"].tolist() == pytest.approx(rates)


def test_effects_are_scikit_learns_ridge_on_the_new_vetoes(example):
    features = ["alpha", "omega", "puck", "north", "the", "moon"]
    newly_vetoed = [
        [1, 1, 0, 0, 0, 0],  # crowd/1 gained 0.4, in a round whose mean gain was 0.3.
        [1, 0, 1, 0, 0, 0],  # crowd/2 gained 0.2.
        [0, 0, 0, 1, 1, 0],  # crowd/1.1 gained 0.2, in a round whose mean gain was 0.1.
        [0, 0, 0, 1, 0, 1],  # crowd/1.2 lost 0.1.
        [0, 0, 0, 1, 0, 0],  # crowd/2.1 gained 0.2.
    ]
    ridge = Ridge(alpha=5, fit_intercept=False).fit(newly_vetoed, [0.1, -0.1, 0.1, -0.2, 0.1])
    effects = tabulate_words(example).query("arm == 'crowd'").set_index("feature")["effect"]
    assert effects[features].tolist() == pytest.approx(ridge.coef_, abs=1e-6)
    assert effects["omega"] > 0 > effects["puck"]


def test_a_word_that_no_model_vetoed_has_no_effect(example):
    words = tabulate_words(example).query("arm == 'alone'")
    assert list_rows(words, "feature", "effect") == [
        ("alpha", 0),
        ("moon", None),
        ("omega", None),
        ("puck", None),
    ]


def test_agreement_among_the_votes_and_among_the_last_models(example):
    agreement = tabulate_agreement(example, tabulate_words(example))
    assert list_rows(agreement, "arm", "n_by_half", "n_by_all") == [
        ("crowd", 3, 2),  # All three last models veto "alpha" and "north", and two veto "omega".
        ("alone", 1, 1),
    ]
    assert agreement["n_vetoed"].tolist() == pytest.approx([(4 + 4 + 3) / 3, 1])
    # In "crowd", four words are disputed among 9 vetoes and 8 keeps; in "alone", one among 3 and 5.
    assert agreement["alpha"].tolist() == pytest.approx([1 - 4 / (9 * 8 / 16), 1 - 1 / (3 * 5 / 7)])


def test_one_of_two_models_is_half(sqlite_store):
    built = HandBuilt(sqlite_store)
    built.train("crowd/0", "ssssaassaa")
    for name, vetoes in {"crowd/1": ["alpha", "omega"], "crowd/2": ["alpha"]}.items():
        built.veto(name, vetoes)
        built.train(name, "aaaaaassss")
    snapshot = built.take_snapshot()
    agreement = tabulate_agreement(snapshot, tabulate_words(snapshot))
    assert list_rows(agreement, "n_vetoed", "n_by_half", "n_by_all") == [(1.5, 2, 1)]


def test_vetoes_are_matched_with_a_list_to_keep_and_a_list_to_remove(example):
    match = tabulate_gold_match(example, tabulate_words(example))
    assert list_rows(match, "arm", "gold") == [
        ("crowd", "topic"),
        ("crowd", "shortcuts"),
        ("alone", "topic"),
        ("alone", "shortcuts"),
    ]
    assert match["precision"].tolist() == pytest.approx([7 / 9, 3 / 9, 1, 1])
    assert match["recall"].tolist() == pytest.approx([7 / 10, 3 / 4, 3 / 4, 3 / 4])


def test_without_any_veto_there_is_no_precision_and_no_effect(sqlite_store):
    built = HandBuilt(sqlite_store, gold=[{"name": "topic", "keep": "relevant.txt"}])
    built.train("crowd/0", "ssssaassaa")
    built.veto("crowd/1", [])
    built.train("crowd/1", "ssssaassaa")
    snapshot = built.take_snapshot()
    words = tabulate_words(snapshot)
    assert words["effect"].isna().all()
    assert list_rows(tabulate_gold_match(snapshot, words), "precision", "recall") == [(None, 0)]


def test_simulated_word_tables_count_what_was_voted(simulated):
    votes = simulated.votes.query("arm == 'paper'")
    rates = votes["vote"].eq("veto").groupby(votes["feature"]).mean()
    words = simulated.words.query("arm == 'paper'").set_index("feature")
    assert words["veto_rate"].to_dict() == pytest.approx(rates.to_dict())

    vetoed = votes.query("vote == 'veto'")["feature"]
    precision = simulated.gold_match.query("arm == 'paper'")["precision"].item()
    assert precision == pytest.approx(1 - vetoed.isin(RELEVANT).mean())
    assert simulated.agreement["alpha"].between(0.5, 1).all()


def test_three_answers_are_counted_apart_and_two_are_not(marked):
    words = tabulate_words(marked)
    columns = ["feature", "n_votes", "n_vetoes", "n_endorsements", "n_unmarked"]
    assert list_rows(words.query("arm == 'three'"), *columns) == [
        ("moon", 4, 1, 2, 1),
        ("alpha", 2, 2, 0, 0),
        ("north", 2, 1, 0, 1),
        ("omega", 2, 0, 1, 1),
        ("puck", 2, 0, 1, 1),
        ("the", 2, 0, 0, 2),
    ]
    moon = words.query("feature == 'moon'")
    assert list_rows(moon, "arm", "n_unmarked", "endorsement_rate", "unmarked_rate") == [
        ("three", 1, 0.5, 0.25),
        ("two", None, None, None),
    ]


def test_a_gain_after_a_veto_is_undone_counts_against_the_veto(marked):
    changes = [  # Of "alpha", "moon" and "north".
        [1, 1, 0],  # three/1 gained 0.2, in a round whose mean gain was 0.3.
        [1, 0, 0],  # three/2 gained 0.4.
        [0, -1, 1],  # three/1.1 gained 0.4, in a round whose mean gain was 0.2.
        [0, 0, 0],  # three/2.1 gained nothing.
    ]
    ridge = Ridge(alpha=5, fit_intercept=False).fit(changes, [-0.1, 0.1, 0.2, -0.2])
    effects = tabulate_words(marked).query("arm == 'three'").set_index("feature")["effect"]
    assert effects[["alpha", "moon", "north"]].tolist() == pytest.approx(ridge.coef_, abs=1e-6)


def test_agreement_treats_an_unmarked_word_as_missing(marked):
    three, two = tabulate_agreement(marked, tabulate_words(marked)).itertuples()
    # Only "moon" and "alpha" have two marks or more: 3 vetoes and 2 endorsements, and one dispute.
    assert three.alpha == pytest.approx(1 - 1 / (3 * 2 / 4))
    assert three.unmarked_rate == pytest.approx(6 / 14)
    assert math.isnan(two.unmarked_rate)


def test_endorsements_are_matched_with_the_words_that_a_gold_list_keeps(marked):
    match = tabulate_gold_match(marked, tabulate_words(marked))
    assert list_rows(match) == [
        ("three", "topic", 3 / 4, 3 / 8, 3 / 4, 3 / 6),
        ("three", "shortcuts", 2 / 4, 2 / 4, 3 / 4, 3 / 10),
        ("two", "topic", 1, 1, None, None),
        ("two", "shortcuts", 1, 1, None, None),
    ]


def test_a_crowd_that_marks_nothing_has_no_agreement_and_no_precision(sqlite_store):
    gold = [{"name": "topic", "keep": "relevant.txt"}]
    built = HandBuilt(sqlite_store, {"marks": "both"}, gold=gold)
    built.train("crowd/0", "ssssaassaa")
    built.mark("crowd/1")
    built.mark("crowd/2")
    snapshot = built.take_snapshot()
    words = tabulate_words(snapshot)
    assert list_rows(tabulate_agreement(snapshot, words), "alpha", "unmarked_rate") == [(None, 1)]
    assert list_rows(tabulate_gold_match(snapshot, words)) == [("crowd", "topic", None, 0, None, 0)]

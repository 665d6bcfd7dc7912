import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.feature_selection import SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from crowdclean.core.errors import ModelError
from crowdclean.core.words import cut_words
from crowdclean.explainers.methods import EXPLAINERS
from crowdclean.settings import Arm
from tests.support.studies import make_posts

POSTS = make_posts(60, 1)
TEXTS, LABELS = POSTS["text"].tolist(), POSTS["label"].to_numpy()
THREE = np.where(np.arange(60) % 3, LABELS, "other")
RNG = np.random.default_rng(0)
ROWS = pd.DataFrame(
    {"age": RNG.integers(0, 80, 600), "fare": RNG.random(600), "deck": RNG.choice(list("ABC"), 600)}
)
SAVED = (ROWS["age"] < 20) | ((ROWS["deck"] == "A") & (ROWS["fare"] >= 0.5))


def fit_rows(estimator):
    encoder = make_column_transformer(
        (StandardScaler(), ["age", "fare"]), (OneHotEncoder(), ["deck"]), sparse_threshold=0
    )
    return make_pipeline(encoder, estimator).fit(ROWS, SAVED)


def add_up(explanations):
    return [each.bias + sum(each.weights.values()) for each in explanations]


def test_the_study_file_offers_every_explainer():
    assert set(Arm.model_json_schema()["properties"]["explainer"]["enum"]) == set(EXPLAINERS)


@pytest.mark.parametrize("labels", [LABELS, THREE], ids=["two", "three"])
@pytest.mark.parametrize(
    "steps",
    [
        [TfidfVectorizer()],
        [TfidfVectorizer(ngram_range=(1, 2))],
        [CountVectorizer(), SelectKBest(chi2)],
    ],
)
def test_contributions_add_up_to_the_score(steps, labels):
    pipeline = make_pipeline(*steps, LogisticRegression()).fit(TEXTS, labels)
    scores = pipeline.decision_function(TEXTS)
    expected = np.abs(scores) if scores.ndim == 1 else scores.max(axis=1)
    assert add_up(explain(pipeline, TEXTS, "contributions", words=None)) == pytest.approx(
        expected, abs=1e-12
    )


@pytest.mark.parametrize("estimator", [MultinomialNB(), BernoulliNB(), GaussianNB()])
def test_naive_bayes_contributions_add_up_to_the_log_odds(estimator):
    counts = RNG.poisson(1 + np.arange(6) * (LABELS == "astro")[:, None] / 3)
    logs = estimator.fit(counts, LABELS).predict_log_proba(counts)
    assert add_up(explain(estimator, counts, "contributions", words=None)) == pytest.approx(
        np.abs(logs[:, 0] - logs[:, 1])
    )


def test_a_categorys_contribution_goes_to_its_column():
    pipeline = fit_rows(LogisticRegression())
    explanations = explain(pipeline, ROWS[:5], "contributions", train=ROWS)
    assert set(explanations[0].weights) == {"age", "fare", "deck"}
    assert add_up(explanations) == pytest.approx(np.abs(pipeline.decision_function(ROWS[:5])))


def test_weights_that_belong_to_no_word_are_refused():
    pipeline = make_pipeline(CountVectorizer(), TruncatedSVD(3), LogisticRegression()).fit(
        TEXTS, LABELS
    )
    with pytest.raises(ModelError, match="mixes words"):
        explain(pipeline, TEXTS, "contributions")
    with pytest.raises(ModelError, match="black box"):
        explain(pipeline.predict_proba, TEXTS, "tree-path")


@pytest.mark.parametrize(
    "estimator", [DecisionTreeClassifier(max_depth=4), RandomForestClassifier(10, random_state=0)]
)
def test_bias_plus_tree_paths_is_the_probability(estimator):
    words = make_pipeline(TfidfVectorizer(), estimator).fit(TEXTS, THREE)
    assert add_up(explain(words, TEXTS, "tree-path", words=None)) == pytest.approx(
        words.predict_proba(TEXTS).max(axis=1)
    )
    rows = fit_rows(estimator)
    assert add_up(explain(rows, ROWS, "tree-path", words=None)) == pytest.approx(
        rows.predict_proba(ROWS).max(axis=1)
    )


def test_a_split_on_an_absent_word_says_that_it_is_absent():
    tree = make_pipeline(CountVectorizer(), DecisionTreeClassifier()).fit(
        ["aa bb", "aa", "aa", "aa"], [1, 0, 0, 0]
    )
    (found,) = explain(tree, ["aa"], "tree-path")
    assert (found.bias, found.weights, found.conditions["bb"][0].op) == (
        0.75,
        {"bb": 0.25},
        "lacks",
    )


def test_removing_the_greedy_words_flips_the_prediction_and_fewer_do_not():
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression()).fit(TEXTS, LABELS)
    text = "alpha monday north rocket puck the"
    (found,), (cut_short,) = (explain(pipeline, [text], "greedy", words=n) for n in (10, 2))
    assert (found.label, found.flipped, cut_short.flipped) == ("astro", True, False)
    assert pipeline.predict(cut_words([text], found.weights)) == ["sport"]
    assert pipeline.predict(cut_words([text], list(found.weights)[1:])) == ["astro"]


def test_greedy_replaces_a_cell_by_a_typical_one():
    child = pd.DataFrame({"age": [3], "fare": [0.1], "deck": ["B"]})
    (found,) = explain(fit_rows(DecisionTreeClassifier()), child, "greedy", train=ROWS)
    assert (list(found.weights), found.flipped) == (["age"], True)


def test_rules_recover_a_black_boxs_logic_and_hold_on_held_out_rows():
    box = fit_rows(DecisionTreeClassifier(random_state=0)).predict_proba
    rows = pd.DataFrame({"age": [3, 60], "fare": [0.1, 0.9], "deck": ["B", "A"]})
    child, rich = explain(box, rows, "rules", train=ROWS)
    assert (set(child.weights), set(rich.weights)) == ({"age"}, {"deck", "fare"})
    assert min(child.rule.precision, rich.rule.precision) > 0.9
    assert 0.5 < child.rule.coverage < 0.75
    written = json.loads(rich.rule.to_json())
    assert (written["prediction"], written["threshold"]) == (True, 0.5)
    assert {"feature": "deck", "op": "==", "constant": "A"} in written["predicates"]


def test_a_prediction_that_no_rule_covers_says_so():
    pipeline = make_pipeline(CountVectorizer(), LogisticRegression()).fit(TEXTS, LABELS)
    covered, uncovered = explain(pipeline, [TEXTS[0], "rocket"], "rules", train=TEXTS)
    assert covered.rule.precision == 1
    assert (uncovered.rule, uncovered.weights, uncovered.remark) == (
        None,
        {},
        "No rule covers this prediction.",
    )


def test_random_explanations_are_of_the_documents_words_and_ignore_the_model():
    first, second = (
        make_pipeline(CountVectorizer(), MultinomialNB()).fit(TEXTS, y) for y in (LABELS, THREE)
    )
    (one,), (other,) = (explain(model, TEXTS[:1], "random", words=3) for model in (first, second))
    assert one.weights == other.weights
    assert len(set(one.weights) & set(TEXTS[0].split())) == 3

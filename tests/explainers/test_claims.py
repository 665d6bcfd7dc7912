"""Whatever a card says is true of the model, for random data and many kinds of model."""

import operator
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from crowdclean import explain
from crowdclean.explainers.display import show_features
from crowdclean.explainers.hints import write_hint
from crowdclean.settings import Wording

N_TRAIN = 150
N_CARDS = 8
COMPARISONS = {"==": operator.eq, "!=": operator.ne, "<": operator.lt, ">=": operator.ge}
IGNORED_COLUMNS = {"name", "twin", "constant"}
WORDS = [f"word{letter}" for letter in "abcdefghijklmn"]

# Each with its number of classes.
TABLE_MODELS = {
    "logistic": (LogisticRegression(), 2),
    "threshold": (FixedThresholdClassifier(LogisticRegression(), threshold=0.2), 2),
    "one-against-one": (SVC(decision_function_shape="ovo"), 3),
    "tree": (DecisionTreeClassifier(max_depth=4, random_state=0), 3),
    "forest": (RandomForestClassifier(4, random_state=0), 2),
}
TEXT_MODELS = {
    "bigrams": ([TfidfVectorizer(ngram_range=(1, 2)), LogisticRegression(C=30)], 2),
    "naive-bayes": ([CountVectorizer(), MultinomialNB()], 3),
    "sparse": ([CountVectorizer(), SGDClassifier("log_loss", penalty="l1", alpha=0.05)], 2),
    "threshold": (
        [CountVectorizer(), FixedThresholdClassifier(MultinomialNB(), threshold=0.8)],
        2,
    ),
    "tree": ([CountVectorizer(), DecisionTreeClassifier(max_depth=4, random_state=0)], 3),
}


def cut_into_classes(scores, n_classes):
    return np.asarray(pd.qcut(scores, n_classes, labels=["low", "high", "mid"][:n_classes]))


def count_days(dates):
    return dates.to_numpy("datetime64[D]").astype(float)


class Table:
    """Random rows and a model that ignores three columns, one of them a twin of `size`."""

    def __init__(self, estimator, n_classes, rng):
        days = rng.integers(0, 900, N_TRAIN)
        size = rng.normal(size=N_TRAIN).round(2)
        self.documents = rows = pd.DataFrame(
            {
                "twin": size,
                "size": size,
                "children": rng.poisson(1, N_TRAIN),
                "colour": rng.choice(["red", "green", "blue"], N_TRAIN),
                "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D"),
                "name": [f"person {number}" for number in range(N_TRAIN)],
                "constant": 3.0,
            }
        )
        inputs = np.array([size, rows["children"], rows["colour"] == "red", days / 300])
        scores = rng.uniform(0.7, 2, 4) @ inputs + rng.normal(size=N_TRAIN)
        encoder = make_column_transformer(
            (StandardScaler(), ["size", "children", "constant"]),
            (OneHotEncoder(min_frequency=2), ["colour", "name"]),
            (make_pipeline(FunctionTransformer(count_days), StandardScaler()), ["joined"]),
            sparse_threshold=0,
        )
        self.model = make_pipeline(encoder, clone(estimator))
        self.model.fit(rows, cut_into_classes(scores, n_classes))

    def change(self, row, explanation, features):
        changed = self.documents.iloc[[row]].copy()
        for column in features:
            value = explanation.changes[column]
            assert (self.documents[column] == value).any()
            changed[column] = pd.Series([value], [row], self.documents[column].dtype)
        return changed

    def vary(self, row, column):
        return self.documents.iloc[[row] * N_TRAIN].assign(**{column: self.documents[column].array})

    def meets(self, predicate):
        return COMPARISONS[predicate.op](self.documents[predicate.feature], predicate.constant)

    def is_ignored(self, column):
        return column in IGNORED_COLUMNS


class Texts:
    """Random texts and a model of them."""

    def __init__(self, steps, n_classes, rng):
        drawn = rng.integers(len(WORDS), size=(N_TRAIN, 6))
        self.documents = pd.Series([" ".join(np.take(WORDS, words)) for words in drawn])
        scores = (rng.normal(size=len(WORDS)) ** 3)[drawn].sum(axis=1) + rng.normal(size=N_TRAIN)
        self.model = clone(make_pipeline(*steps))
        if "random_state" in self.model[-1].get_params():
            self.model[-1].set_params(random_state=0)
        self.model.fit(self.documents, cut_into_classes(scores, n_classes))

    def change(self, row, explanation, features):
        return [" ".join(word for word in self.documents[row].split() if word not in features)]

    def vary(self, row, word):
        return [self.documents[row], self.documents[row].replace(word, "")]

    def meets(self, predicate):
        return self.documents.str.contains(predicate.feature) == (predicate.op == "contains")

    def is_ignored(self, word):
        without = self.documents.str.replace(word, "")
        return np.allclose(score(self.model, without), score(self.model, self.documents))


CASES = {f"table-{name}": (Table, *rest) for name, rest in TABLE_MODELS.items()}
CASES |= {f"text-{name}": (Texts, *rest) for name, rest in TEXT_MODELS.items()}


@pytest.fixture(scope="module", params=CASES)
def case(request):
    kind, model, n_classes = CASES[request.param]
    return kind(model, n_classes, np.random.default_rng(list(CASES).index(request.param)))


def score(model, documents):
    if hasattr(model, "predict_proba"):
        return model.predict_proba(documents)
    return model.decision_function(documents)


def moves(case, row, feature):
    return np.ptp(score(case.model, case.vary(row, feature)), axis=0).max() > 1e-12


def make_cards(case, method):
    """Return some explanations, having checked their labels and their conditions."""
    shown = case.documents[:N_CARDS]
    cards = explain(case.model, shown, method, train=case.documents, samples=1000, words=4)
    assert [card.label for card in cards] == case.model.predict(shown).tolist()
    assert any(card.weights for card in cards)
    for row, card in enumerate(cards):
        for feature, conditions in card.conditions.items():
            assert not case.is_ignored(feature)
            assert all(case.meets(condition)[row] for condition in conditions)
    return cards


def test_a_lime_reason_moves_the_model_or_backs_up_one_that_does_not_alone(case):
    for row, card in enumerate(make_cards(case, "lime")):
        idle = [feature for feature in card.weights if not moves(case, row, feature)]
        if idle:
            assert max(card.weights, key=card.weights.get) in idle
            assert all(card.weights[feature] > 0 for feature in idle)
            assert not any(map(case.is_ignored, idle))


def test_a_flip_flips_and_needs_each_of_its_changes(case):
    cards = make_cards(case, "greedy")
    assert any(card.flipped for card in cards)
    for row, card in enumerate(cards):
        [after] = case.model.predict(case.change(row, card, card.weights))
        assert card.flipped == (after != card.label)
        assert card.flipped == bool(re.search("would change|would be “(low|mid|high)", hint(card)))
        if not card.flipped:
            continue
        assert card.label_after == after
        for feature in card.weights:
            others = card.weights.keys() - {feature}
            assert case.model.predict(case.change(row, card, others)) == [card.label]


def test_a_rule_holds_as_often_as_it_says_and_has_no_strength_or_direction(case):
    predicted = case.model.predict(case.documents)
    for card in make_cards(case, "rules"):
        if card.rule is None:
            assert hint(card) == ""
            continue
        conditions = sum(card.conditions.values(), ())
        meets = np.all(list(map(case.meets, conditions)), axis=0)
        assert f" {sum(predicted[meets] == card.label)} of the {meets.sum()} " in hint(card)
        for line in show_features(card, card.classes, Wording()).values():
            assert (line.direction, line.strength) == ("", None)
        assert "points" not in card._repr_html_()


def hint(card):
    return write_hint(card, Wording())

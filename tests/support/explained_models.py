"""Small data sets and models for the tests of the explainers."""

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from tests.support.studies import make_posts


def _make_passengers(n_rows):
    rng = np.random.default_rng(0)
    ages = rng.integers(0, 80, n_rows)
    fares = rng.random(n_rows)
    decks = rng.choice(["A", "B", "C"], n_rows)
    return pd.DataFrame({"age": ages, "fare": fares, "deck": decks})


_POSTS = make_posts(60, 1)
TEXTS = _POSTS["text"].tolist()
LABELS = _POSTS["label"].to_numpy()
THREE_LABELS = np.where(np.arange(60) % 3 == 0, "other", LABELS)

PASSENGERS = _make_passengers(600)
_IS_CHILD = PASSENGERS["age"] < 20
_IS_RICH = (PASSENGERS["deck"] == "A") & (PASSENGERS["fare"] >= 0.5)
SAVED = _IS_CHILD | _IS_RICH


def train_on_texts(*steps, labels=LABELS):
    return clone(make_pipeline(*steps)).fit(TEXTS, labels)


def train_on_passengers(estimator):
    encoder = make_column_transformer(
        (StandardScaler(), ["age", "fare"]), (OneHotEncoder(), ["deck"]), sparse_threshold=0
    )
    return make_pipeline(encoder, clone(estimator)).fit(PASSENGERS, SAVED)


def as_two_classes(chances):
    """Return the probabilities of two classes, given those of the second."""
    chances = np.asarray(chances)
    return np.column_stack([1 - chances, chances])


def add_up(explanations):
    """Return each explanation's bias plus its weights."""
    return [found.bias + sum(found.weights.values()) for found in explanations]

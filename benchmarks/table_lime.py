"""LIME for tables beside the `lime` package: time a row, and agreement with a long lime run."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from lime.lime_tabular import LimeTabularExplainer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import crowdclean
from benchmarks.common import DATA, compare, compare_fidelity, measure
from benchmarks.text_lime import REFERENCE_SAMPLES, list_weights

N_FEATURES = 5
N_ROWS = 50


class _Table(NamedTuple):
    rows: np.ndarray  # Numbers without gaps, since lime takes nothing else.
    labels: np.ndarray
    categorical_columns: list[int]


def run():
    """Yield a row for each table and kind of model."""
    for name, table in _read_tables().items():
        models = {
            "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
            "forest": RandomForestClassifier(random_state=0),
        }
        for kind, model in models.items():
            model.fit(table.rows, table.labels)
            yield {"case": f"{kind}, {name}", **_compare(model, table)}


def _read_tables():
    titanic = pd.read_csv(DATA / "titanic/titanic.csv").dropna(subset="Age")
    titanic["Sex"] = titanic["Sex"] == "male"
    passengers = titanic[["Sex", "PassengerId", "Pclass", "Age", "SibSp", "Parch", "Fare"]]
    cancer = pd.read_csv(DATA / "breast_cancer/breast_cancer.csv").dropna()
    tumours = cancer.drop(columns="label")
    wide = load_breast_cancer()
    return {
        "Titanic": _Table(passengers.to_numpy(float), titanic["Survived"].to_numpy(), [0]),
        "breast cancer": _Table(tumours.to_numpy(float), cancer["label"].to_numpy(), []),
        "30 columns": _Table(wide.data, wide.target, []),
    }


def _compare(model, table):
    step = len(table.rows) // N_ROWS
    rows = table.rows[::step][:N_ROWS]
    ours = partial(crowdclean.explain, model, train=table.rows, words=N_FEATURES)
    peer = partial(_explain_with_lime, model, table)

    peer_alone = measure(partial(peer, rows[:1]), repeats=5)
    ours_alone = measure(partial(ours, rows[:1]), repeats=5)
    our_seconds = measure(partial(ours, rows), repeats=3) / len(rows)
    peer_seconds = measure(partial(peer, rows)) / len(rows)
    references = peer(rows, samples=REFERENCE_SAMPLES, seed=1)
    return {
        **compare(our_seconds, peer_seconds),
        "one row alone": f"{peer_alone / ours_alone:.1f}x",
        **compare_fidelity(list_weights(ours(rows)), peer(rows), references),
    }


def _explain_with_lime(model, table, rows, samples=5000, seed=0):
    """Return the `lime` package's weights for each row's predicted class, keyed as ours are."""
    explainer = LimeTabularExplainer(
        table.rows, categorical_features=table.categorical_columns, random_state=seed
    )
    predicted = model.predict_proba(rows).argmax(axis=1)
    weights = []
    for row, label in zip(rows, predicted, strict=True):
        explanation = explainer.explain_instance(
            row, model.predict_proba, [label], num_features=N_FEATURES, num_samples=samples
        )
        weights.append({str(column): weight for column, weight in explanation.as_map()[label]})
    return weights

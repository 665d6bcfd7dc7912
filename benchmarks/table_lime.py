"""LIME for tables beside the `lime` package: seconds a row, and agreement with a 25,000-sample lime run."""

from functools import partial

import pandas as pd
from lime.lime_tabular import LimeTabularExplainer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import crowdclean
from benchmarks.common import DATA, compare, compare_fidelity, measure

N_FEATURES = 5


def read_tables():
    """As arrays of numbers without gaps, since lime takes nothing else."""
    titanic = pd.read_csv(DATA / "titanic/titanic.csv").dropna(subset="Age")
    titanic["Sex"] = titanic["Sex"] == "male"
    cancer = pd.read_csv(DATA / "breast_cancer/breast_cancer.csv").dropna()
    return {
        "Titanic": (
            titanic[["Sex", "PassengerId", "Pclass", "Age", "SibSp", "Parch", "Fare"]].to_numpy(
                float
            ),
            titanic["Survived"],
            [0],
        ),
        "breast cancer": (cancer.drop(columns="label").to_numpy(float), cancer["label"], []),
        "30 columns": (*load_breast_cancer(return_X_y=True), []),
    }


def explain_with_lime(model, train, categorical, rows, samples=5000, seed=0):
    explainer = LimeTabularExplainer(train, categorical_features=categorical, random_state=seed)
    found = []
    for row, label in zip(rows, model.predict_proba(rows).argmax(axis=1), strict=True):
        explanation = explainer.explain_instance(
            row, model.predict_proba, [label], num_features=N_FEATURES, num_samples=samples
        )
        found.append({str(column): weight for column, weight in explanation.as_map()[label]})
    return found


def run():
    for name, (train, labels, categorical) in read_tables().items():
        models = {
            "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
            "forest": RandomForestClassifier(random_state=0),
        }
        for kind, model in models.items():
            model.fit(train, labels)
            rows = train[:: len(train) // 50][:50]
            ours = partial(crowdclean.explain, model, train=train, words=N_FEATURES)
            theirs = partial(explain_with_lime, model, train, categorical)
            alone = measure(partial(theirs, rows[:1]), 5) / measure(partial(ours, rows[:1]), 5)
            yield {
                "case": f"{kind}, {name}",
                **compare(
                    *(measure(partial(each, rows), 3) / len(rows) for each in (ours, theirs))
                ),
                "one row alone": f"{alone:.1f}x",
                **compare_fidelity(
                    [each.weights for each in ours(rows)],
                    theirs(rows),
                    theirs(rows, 25_000, seed=1),
                ),
            }

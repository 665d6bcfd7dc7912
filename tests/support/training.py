"""Training one model of a small study, and asking its exported pipeline."""

import pickle
from pathlib import Path

import pandas as pd

from crowdclean import load_study
from crowdclean.core.votes import MARK_EVIDENCE, Decisions
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import describe_study

OWN_MODELS = """
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

def classifier():
    return LinearSVC()

def words():
    return make_pipeline(CountVectorizer(token_pattern=r"[\\w-]+"), LogisticRegression())

def box():
    return make_pipeline(HashingVectorizer(analyzer="char", n_features=999), LogisticRegression())
"""


def label_texts(astro, sport):
    """Return the texts of two classes as a DataFrame."""
    labels = ["astro"] * len(astro) + ["sport"] * len(sport)
    return pd.DataFrame({"text": [*astro, *sport], "label": labels})


def train(vetoed=(), kept=(), arm=None, **sections):
    """Return the model that a small study has after these decisions."""
    Path("own_models.py").write_text(OWN_MODELS)
    prepared = PreparedStudy(load_study(describe_study(arm, **sections)))
    decisions = Decisions(
        dict.fromkeys(vetoed, -MARK_EVIDENCE) | dict.fromkeys(kept, MARK_EVIDENCE)
    )
    return prepared.train(prepared.settings.arm[0], decisions)


def score_documents(model, documents):
    """Return the probabilities, or else the scores, of the model's pipeline after pickling."""
    pipeline = pickle.loads(pickle.dumps(model.pipeline))
    if hasattr(pipeline, "predict_proba"):
        return pipeline.predict_proba(documents)
    return pipeline.decision_function(documents)

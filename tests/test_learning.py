import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.core.votes import Decisions
from crowdclean.models.svm import RbfSVM
from crowdclean.study.prepared import PreparedStudy
from tests.support.studies import RELEVANT, describe_study, make_posts

OWN_MODELS = """
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

def classifier(): return LinearSVC()
def words(): return make_pipeline(CountVectorizer(token_pattern=r"[\\w-]+"), LogisticRegression())
def box(): return make_pipeline(HashingVectorizer(analyzer="char", n_features=999), LogisticRegression())
"""
MODELS = [
    *(
        {"kind": kind, "features": features}
        for kind in ("logistic", "svm", "naive-bayes", "forest")
        for features in ("tfidf", "presence", "counts")
    ),
    *({"kind": f"own_models:{name}"} for name in ("classifier", "words", "box")),
]


def train(vetoed=(), kept=(), arm=None, **sections):
    Path("own_models.py").write_text(OWN_MODELS)
    prepared = PreparedStudy(load_study(describe_study(arm, **sections)))
    return prepared.train(
        prepared.settings.arm[0], Decisions(dict.fromkeys(vetoed, 0.0) | dict.fromkeys(kept, 1.0))
    )


def score_texts(model, texts):
    pipeline = pickle.loads(pickle.dumps(model.pipeline))
    return (
        pipeline.predict_proba(texts)
        if hasattr(pipeline, "predict_proba")
        else pipeline.decision_function(texts)
    )


@pytest.mark.parametrize("model", MODELS, ids=str)
def test_a_vetoed_word_cannot_move_a_prediction(model):
    texts = ["rocket the puck", "Alpha rocket ALPHA the puck alpha"]
    before, after = (score_texts(train(vetoed, model=model), texts) for vetoed in ([], ["alpha"]))
    assert not np.allclose(*before)
    assert np.array_equal(*after)


def test_a_veto_takes_its_ngrams_and_creates_no_new_ones():
    posts = pd.DataFrame(
        {"text": ["not very good", "very good indeed"], "label": ["astro", "sport"]}
    )
    model = train(["very"], model={"ngrams": 2}, data={"train": posts})
    assert list(model.pipeline[0].get_feature_names_out()) == [
        "good",
        "good indeed",
        "indeed",
        "not",
    ]


def test_an_own_vectorisers_words_are_the_features():
    posts = pd.DataFrame({"text": ["x-ray moon", "puck"], "label": ["astro", "sport"]})
    assert train(model={"kind": "own_models:words"}, data={"train": posts}).learner.features == [
        "moon",
        "puck",
        "x-ray",
    ]


def test_with_every_word_vetoed_the_commonest_class_is_predicted():
    posts = pd.DataFrame({"text": ["aa", "bb", "bb"], "label": ["astro", "sport", "sport"]})
    assert (
        list(train(["aa", "bb"], data={"train": posts}).pipeline.predict(["aa", ""]))
        == ["sport"] * 2
    )


def test_the_pipeline_can_be_cloned_and_fitted_on_new_documents():
    posts = make_posts(20, 9)
    pipeline = train(["alpha"]).pipeline
    assert (
        clone(pipeline).fit(posts["text"], posts["label"]).score(posts["text"], posts["label"]) == 1
    )


@pytest.mark.parametrize(
    "params", [{"C": 100, "gamma": 0.001}, {}, {"gamma": "auto", "class_weight": {"astro": 3}}]
)
def test_our_svm_is_scikit_learns(params):
    posts = make_posts(61, 1)
    matrix = TfidfVectorizer().fit_transform(posts["text"])
    ours, theirs = (
        kind(tol=1e-6, **params).fit(matrix, posts["label"]).decision_function(matrix)
        for kind in (RbfSVM, SVC)
    )
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_each_kind_of_gold_standard_cleans_as_it_says():
    Path("bad.txt").write_text("alpha\nomega")
    gold = [
        {"name": "keep", "keep": "relevant.txt"},
        {"name": "remove", "remove": "bad.txt"},
        {"name": "patterns", "patterns": [r"\b\w+day\b"]},
        {
            "name": "train",
            "train": pd.DataFrame({"text": ["moon", "puck"], "label": ["astro", "sport"]}),
        },
    ]
    prepared = PreparedStudy(load_study(describe_study(gold=gold)))
    left = {
        each["name"]: set(prepared.train_gold(each["name"]).pipeline[0].vocabulary_)
        for each in gold
    }
    everything = set(prepared.learner.features)
    assert left == {
        "keep": set(RELEVANT),
        "remove": everything - {"alpha", "omega"},
        "patterns": everything - {"monday", "friday", "today"},
        "train": {"moon", "puck"},
    }


def test_a_pattern_that_never_ends_is_an_error(monkeypatch):
    monkeypatch.setattr("crowdclean.study.prepared._PATTERN_SECONDS", 0.05)
    posts = pd.DataFrame({"text": ["aa" * 40 + "!", "bb"], "label": ["astro", "sport"]})
    prepared = PreparedStudy(
        load_study(
            describe_study(gold=[{"name": "g", "patterns": ["(a|aa)+$"]}], data={"train": posts})
        )
    )
    with pytest.raises(SettingsError, match="Rewrite it"):
        prepared.train_gold("g")


def test_focus_infers_relevance_from_spelling():
    texts = ["rockets rocketry rocketeer monday sunday", "skates skater friday tuesday"]
    posts = pd.DataFrame({"text": texts * 3, "label": ["astro", "sport"] * 3})
    model = train(
        ["monday", "friday"], ["rockets", "skates"], {"effect": "focus"}, data={"train": posts}
    )
    weights = dict(zip(model.learner.features, model.weighting.weights, strict=True))
    assert (weights["rockets"], weights["monday"]) == (1, 0)
    assert (
        min(weights["rocketry"], weights["skater"]) > max(weights["sunday"], weights["tuesday"]) > 0
    )


@pytest.mark.parametrize("kind", ["logistic", "svm", "naive-bayes", "forest"])
def test_a_table_model_takes_gaps_and_slips_and_never_reads_a_vetoed_column(kind):
    cells = {
        "id": range(40),
        "age": ["", "n/a", *map(str, range(38))],
        "sex": ["male", "female"] * 20,
    }
    data = {
        "train": pd.DataFrame(cells | {"label": ["no", "yes"] * 20}),
        "test": None,
        "ood": None,
        "table": True,
    }
    rows = pd.DataFrame(
        {"id": [1, 999, 1], "Age": [np.nan] * 3, "sex": ["female", "FEMALE ", "male"]}
    )
    first, second, third = score_texts(train(["id"], model={"kind": kind}, data=data), rows)[:, 1]
    assert first == second > 0.5 > third


def test_focus_weighs_a_document_by_what_is_left_of_it():
    texts = ["rocket orbit moon comet"] * 2 + ["puck rink"] * 2 + ["moon alpha"] * 3
    posts = pd.DataFrame({"text": texts, "label": ["astro"] * 2 + ["sport"] * 5})
    models = (
        train(
            ["alpha"],
            RELEVANT[:6],
            {"effect": "focus", "weigh_documents": on},
            data={"train": posts},
        )
        for on in (True, False)
    )
    weighed, unweighed = (score_texts(model, ["moon"])[0, 0] for model in models)
    assert weighed > unweighed + 0.05

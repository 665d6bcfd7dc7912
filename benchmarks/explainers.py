"""Tree paths beside `treeinterpreter`, and submodular pick beside lime's."""

from functools import partial

import numpy as np
import setuptools  # noqa: F401  treeinterpreter imports distutils, which this provides.
from lime.lime_text import LimeTextExplainer
from lime.submodular_pick import SubmodularPick
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from treeinterpreter import treeinterpreter

import crowdclean
from benchmarks.common import compare, fit, measure, read
from crowdclean.tasks.picking import PICKS, PickRequest


def run():
    """Yield one row of the table for each case."""
    rows, labels = load_breast_cancer(return_X_y=True)
    forest = RandomForestClassifier(random_state=0).fit(rows, labels)
    columns = list(map(str, range(rows.shape[1])))
    yield _compare_paths("tree paths, 569 rows", forest, rows, forest, rows, columns)

    pipeline = fit("forest", "kitchen")
    texts = read("kitchen", "test")["text"][:100]
    matrix = pipeline[0].transform(texts).toarray()
    words = pipeline[0].get_feature_names_out()
    yield _compare_paths("tree paths, 100 reviews", pipeline, texts, pipeline[1], matrix, words)

    yield _compare_picks()


def _compare_paths(case, model, documents, forest, matrix, names):
    ours = partial(crowdclean.explain, model, documents, "tree-path")
    theirs = partial(treeinterpreter.predict, forest, matrix)
    _, _, their_credits = theirs()
    largest_difference = 0
    for explanation, credits in zip(ours(words=None), their_credits, strict=True):
        our_weights = [explanation.weights.get(name, 0) for name in names]
        their_weights = credits[:, explanation.classes.index(explanation.label)]
        largest_difference = max(largest_difference, np.abs(our_weights - their_weights).max())
    times = compare(measure(ours, 3), measure(theirs))
    return {"case": case, **times, "largest difference": f"{largest_difference:.0e}"}


def _compare_picks():
    pipeline = fit("logistic", "books")
    texts = read("books", "test")["text"][:40].tolist()

    def explain(rows, n_words):
        explanations = crowdclean.explain(pipeline, [texts[row] for row in rows], words=n_words)
        return [(explanation,) for explanation in explanations]

    request = PickRequest(range(len(texts)), explain, n_documents=10, n_words=10, rng=None)
    ours = partial(PICKS["submodular"], request)

    def theirs():
        explainer = LimeTextExplainer()
        return SubmodularPick(explainer, texts, pipeline.predict_proba, "full", num_exps_desired=10)

    times = compare(measure(ours, 3), measure(theirs))
    return {"case": "submodular pick, 10 of 40 reviews", **times, "largest difference": ""}

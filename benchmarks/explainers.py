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
    rows, labels = load_breast_cancer(return_X_y=True)
    forest = RandomForestClassifier(random_state=0).fit(rows, labels)
    yield _compare_paths(
        "tree paths, 569 rows", forest, rows, forest, rows, map(str, range(rows.shape[1]))
    )
    pipeline = fit("forest", "kitchen")
    texts = read("kitchen", "test")["text"][:100]
    matrix = pipeline[0].transform(texts).toarray()
    words = pipeline[0].get_feature_names_out()
    yield _compare_paths("tree paths, 100 reviews", pipeline, texts, pipeline[1], matrix, words)

    pipeline = fit("logistic", "books")
    texts = read("books", "test")["text"][:40].tolist()

    def explain(numbers, n_words):
        return [
            (each,)
            for each in crowdclean.explain(pipeline, [texts[n] for n in numbers], words=n_words)
        ]

    ours = partial(PICKS["submodular"], PickRequest(range(len(texts)), explain, 10, 10), [None])
    theirs = partial(
        SubmodularPick,
        LimeTextExplainer(),
        texts,
        pipeline.predict_proba,
        "full",
        num_exps_desired=10,
    )
    yield {
        "case": "submodular pick, 10 of 40 reviews",
        **compare(measure(ours, 3), measure(theirs)),
        "largest difference": "",
    }


def _compare_paths(case, model, documents, forest, matrix, names):
    ours = partial(crowdclean.explain, model, documents, "tree-path")
    theirs = partial(treeinterpreter.predict, forest, matrix)
    credits = theirs()[2]
    names = list(names)
    explanations = ours(words=None)
    found = np.array([[each.weights.get(name, 0) for name in names] for each in explanations])
    difference = np.abs(
        found
        - credits[
            np.arange(len(found)), :, [each.classes.index(each.label) for each in explanations]
        ]
    ).max()
    return {
        "case": case,
        **compare(measure(ours, 3), measure(theirs)),
        "largest difference": f"{difference:.0e}",
    }

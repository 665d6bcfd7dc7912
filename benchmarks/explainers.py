"""Tree paths beside `treeinterpreter` and `shap`, contributions beside `shap`, and lime's pick.

Each side starts from the fitted model and the documents, so both times include any vectorising.
A peer returns an array of all weights, and we return each document's ten strongest features.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np
import setuptools  # noqa: F401  treeinterpreter imports distutils, which this provides.
import shap
from lime.lime_text import LimeTextExplainer
from lime.submodular_pick import SubmodularPick
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from treeinterpreter import treeinterpreter

import crowdclean
from benchmarks.common import compare, fit, measure, read
from crowdclean.tasks.picking import PICKS, PickRequest


class _Case(NamedTuple):
    """A model with its documents. The vectoriser is None for a table."""

    name: str
    model: Any
    documents: Any
    vectoriser: Any = None

    @property
    def estimator(self):
        return self.model[-1] if self.vectoriser else self.model

    def read_inputs(self):
        """Return what the estimator sees of the documents."""
        return self.vectoriser.transform(self.documents) if self.vectoriser else self.documents

    def read_dense_inputs(self):
        """Return the same as an array, which the peers for trees need."""
        return self.read_inputs().toarray() if self.vectoriser else self.documents

    def list_features(self):
        """Return our name for each of the estimator's inputs."""
        if self.vectoriser:
            return self.vectoriser.get_feature_names_out()
        return list(map(str, range(self.documents.shape[1])))


def run():
    """Yield one row of the table for each case and peer."""
    forest = partial(RandomForestClassifier, random_state=0)
    tumours = _fit_table(forest(), load_breast_cancer)
    for case in (tumours, _fit_table(forest(), load_digits), _fit_reviews("forest", 100)):
        yield _compare("tree-path", case, "`treeinterpreter`", _ask_treeinterpreter)
        yield _compare("tree-path", case, "`shap`, approximate", partial(_ask_shap_trees, True))
    exact = "`shap`, exact TreeSHAP: another method, with other weights"
    yield _compare("tree-path", tumours, exact, partial(_ask_shap_trees, False))

    logistic = LogisticRegression(solver="newton-cholesky")
    for case in (_fit_table(logistic, load_breast_cancer), *_fit_logistic_reviews()):
        yield _compare("contributions", case, "`shap`, linear", _ask_shap_linear)
    yield _compare_picks()


def _fit_table(estimator, load):
    rows, labels = load(return_X_y=True)
    return _Case(f"{len(rows):,} rows", estimator.fit(rows, labels), rows)


def _fit_reviews(model, n_reviews):
    pipeline = fit(model, "kitchen")
    texts = read("kitchen", "test")["text"][:n_reviews]
    return _Case(f"{n_reviews} reviews", pipeline, texts, pipeline[0])


def _fit_logistic_reviews():
    return [_fit_reviews("logistic", n_reviews) for n_reviews in (10, 400)]


def _ask_treeinterpreter(case):
    _, _, credits = treeinterpreter.predict(case.estimator, case.read_dense_inputs())
    return credits


def _ask_shap_trees(approximate, case):
    explainer = shap.TreeExplainer(case.estimator)
    return explainer.shap_values(case.read_dense_inputs(), approximate=approximate)


def _ask_shap_linear(case):
    """A contribution is measured from an input of zero, so that is shap's reference too."""
    inputs = case.read_inputs()
    reference = np.zeros((1, inputs.shape[1]))
    return shap.LinearExplainer(case.estimator, reference).shap_values(inputs)


def _compare(method, case, peer_name, ask_peer):
    ours = partial(crowdclean.explain, case.model, case.documents, method)
    peer = partial(ask_peer, case)
    difference = _find_largest_difference(ours(words=None), peer(), case.list_features())
    return {
        "case": f"{method}, {case.name}",
        "beside": peer_name,
        **compare(measure(ours, 3), measure(peer, 3)),
        "largest difference": f"{difference:.0e}",
    }


def _find_largest_difference(explanations, credits, features):
    """The credits are documents by features by classes, or else all for the second class."""
    if credits.ndim == 2:
        credits = np.stack([-credits, credits], axis=2)
    largest = 0
    for explanation, by_class in zip(explanations, credits, strict=True):
        our_weights = [explanation.weights.get(feature, 0) for feature in features]
        peer_weights = by_class[:, explanation.classes.index(explanation.label)]
        largest = max(largest, np.abs(our_weights - peer_weights).max())
    return largest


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
    case = {"case": "submodular pick, 10 of 40 reviews", "beside": "`lime`"}
    return {**case, **times, "largest difference": ""}

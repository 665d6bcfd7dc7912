"""LIME for text beside the `lime` package: seconds a document, 5,000 samples, 10 words."""

import time
import tracemalloc
from functools import partial

from lime.lime_text import LimeTextExplainer

import crowdclean
from benchmarks.common import compare, fit, measure, read, spread_by_length

# The model, the data, and how many test documents we and lime are timed on.
CASES = [
    ("logistic", "religion", 717, 717),
    ("RBF SVM", "religion", 717, 100),
    ("logistic", "autos and motorcycles", 794, 30),
    ("RBF SVM", "medicine and space", 790, 15),
    ("naive Bayes", "books", 400, 30),
    ("logistic", "20newsgroups", 7532, 15),
    ("logistic", "books", 1, 1),
    ("forest", "kitchen", 20, 20),
]


def explain_with_lime(pipeline, texts, samples=5000, seed=0):
    explainer, found = LimeTextExplainer(random_state=seed), []
    for text, label in zip(texts, pipeline.predict_proba(texts).argmax(axis=1), strict=True):
        explanation = explainer.explain_instance(
            text, pipeline.predict_proba, [label], num_features=10, num_samples=samples
        )
        found.append(dict(explanation.as_list(label)))
    return found


def run():
    for model, name, n_ours, n_peer in CASES:
        pipeline, texts = fit(model, name), read(name, "test")["text"].tolist()
        ours = spread_by_length(texts, n_ours)
        theirs = spread_by_length(texts, n_peer)
        yield _compare(f"{model}, {name}", pipeline, pipeline, ours, theirs)
    pipeline = fit("logistic", "dvd")
    texts = spread_by_length(read("dvd", "test")["text"], 20)
    inside = []

    def box(texts):
        start = time.perf_counter()
        probabilities = pipeline.predict_proba(texts)
        inside.append(time.perf_counter() - start)
        return probabilities

    total = measure(partial(crowdclean.explain, box, texts))
    case = f"a function, dvd ({sum(inside) / total:.0%} of our time is inside it)"
    yield _compare(case, pipeline.predict_proba, pipeline, texts, texts)


def _compare(case, model, pipeline, ours, theirs):
    explain = partial(crowdclean.explain, model, ours)
    seconds = (
        measure(explain, 3) / len(ours),
        measure(partial(explain_with_lime, pipeline, theirs)) / len(theirs),
    )
    tracemalloc.start()
    measure(explain)
    megabytes = tracemalloc.get_traced_memory()[1] / 2**20
    tracemalloc.stop()
    return {
        "case": case,
        "documents, ours / lime": f"{len(ours):,} / {len(theirs)}",
        **compare(*seconds),
        "our peak": f"{megabytes:.0f} MB",
    }

"""LIME for text beside the `lime` package: seconds a document, 5,000 samples, 10 words."""

import time
import tracemalloc
from functools import partial

import numpy as np
from lime.lime_text import LimeTextExplainer

import crowdclean
from benchmarks.common import compare, fit, measure, read, spread_by_length, time_call
from crowdclean.core.votes import Decisions
from crowdclean.models.embeddings import DEFAULT_ENCODER
from crowdclean.study.prepared import PreparedStudy

REFERENCE_SAMPLES = 25_000  # The size of the lime run that fidelity is measured against.

# The model, the data, and how many test documents we and lime are timed on.
CASES = [
    ("logistic", "religion", 717, 40),
    ("RBF SVM", "religion", 717, 15),
    ("logistic", "autos and motorcycles", 794, 20),
    ("RBF SVM", "medicine and space", 790, 10),
    ("naive Bayes", "books", 400, 20),
    ("logistic", "20newsgroups", 7532, 15),
    ("logistic", "books", 1, 1),
    ("forest", "kitchen", 20, 20),
]


def run():
    """Yield a row for each case, then for meaning, single calls and a plain function."""
    for model, name, n_ours, n_peer in CASES:
        pipeline = fit(model, name)
        texts = read(name, "test")["text"].tolist()
        our_texts = spread_by_length(texts, n_ours)
        peer_texts = spread_by_length(texts, n_peer)
        yield {"case": f"{model}, {name}", **_compare(pipeline, pipeline, our_texts, peer_texts)}

    pipeline = _fit_with_meaning("religion")
    texts = read("religion", "test")["text"].tolist()
    cells = _compare(pipeline, pipeline, texts, spread_by_length(texts, 10))
    yield {"case": "logistic with meaning, religion", **cells}

    pipeline = fit("logistic", "books")
    texts = spread_by_length(read("books", "test")["text"], 20)
    yield {"case": "logistic, books, one a call", **_compare_single_calls(pipeline, texts)}

    pipeline = fit("logistic", "dvd")
    texts = spread_by_length(read("dvd", "test")["text"], 20)
    share = _measure_share_inside(pipeline.predict_proba, texts)
    yield {
        "case": f"a function, dvd ({share:.0%} of our time is inside it)",
        **_compare(pipeline.predict_proba, pipeline, texts, texts),
    }


def explain_with_lime(pipeline, texts, samples=5000, seed=0):
    """Return the `lime` package's ten words and their weights for each text's predicted class."""
    explainer = LimeTextExplainer(random_state=seed)
    # An SVM's answer is not always its likeliest class, and we explain its answer.
    predicted = np.searchsorted(pipeline.classes_, pipeline.predict(texts))
    weights = []
    for text, label in zip(texts, predicted, strict=True):
        explanation = explainer.explain_instance(
            text, pipeline.predict_proba, [label], num_features=10, num_samples=samples
        )
        weights.append(dict(explanation.as_list(label)))
    return weights


def list_weights(explanations):
    """Return our explanations in the form that `explain_with_lime` gives."""
    return [explanation.weights for explanation in explanations]


def _compare(our_model, peer_pipeline, our_texts, peer_texts):
    ours = partial(crowdclean.explain, our_model, our_texts)
    peer = partial(explain_with_lime, peer_pipeline, peer_texts)
    our_seconds = measure(ours, repeats=3) / len(our_texts)
    peer_seconds = measure(peer) / len(peer_texts)
    return {
        "documents, ours / lime": f"{len(our_texts):,} / {len(peer_texts)}",
        **compare(our_seconds, peer_seconds),
        "our peak": f"{_measure_peak_megabytes(ours):.0f} MB",
    }


def _compare_single_calls(pipeline, texts):
    """Time a call for each text, after earlier calls have drawn the masks, as in a server."""

    def ours():
        for text in texts:
            crowdclean.explain(pipeline, [text])

    peak_megabytes = _measure_peak_megabytes(ours)
    our_seconds = time_call(ours, repeats=5)
    peer_seconds = measure(partial(explain_with_lime, pipeline, texts))
    return {
        "documents, ours / lime": f"{len(texts)} / {len(texts)}",
        **compare(our_seconds / len(texts), peer_seconds / len(texts)),
        "our peak": f"{peak_megabytes:.0f} MB",
    }


def _fit_with_meaning(name):
    """Return a study's uncleaned pipeline. Both sides find its words' vectors in the cache."""
    study = {
        "name": name,
        "data": {"train": read(name, "train"), "test": read(name, "test")},
        "model": {"embeddings": DEFAULT_ENCODER},
        "arm": [{"name": "crowd"}],
    }
    prepared = PreparedStudy(crowdclean.load_study(study))
    return prepared.train(prepared.settings.arm[0], Decisions()).pipeline


def _measure_peak_megabytes(call):
    tracemalloc.start()
    measure(call)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes / 2**20


def _measure_share_inside(predict, texts):
    """Return the share of our time that is spent in the model, where we cannot save any."""
    seconds_inside = []

    def timed_predict(copies):
        start = time.perf_counter()
        probabilities = predict(copies)
        seconds_inside.append(time.perf_counter() - start)
        return probabilities

    total_seconds = measure(partial(crowdclean.explain, timed_predict, texts))
    return sum(seconds_inside) / total_seconds

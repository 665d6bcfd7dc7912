"""Data, models and timing that the benchmarks share."""

import os
import time
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from crowdclean.explainers.lime.masks import draw_masks

DATA = Path(os.environ["CROWDCLEAN_DATA"]).resolve()
MODELS = {
    "logistic": lambda: make_pipeline(
        TfidfVectorizer(sublinear_tf=True), LogisticRegression(C=10, max_iter=1000)
    ),
    "RBF SVM": lambda: make_pipeline(
        CountVectorizer(binary=True), SVC(C=100, gamma=0.001, probability=True, random_state=0)
    ),
    "naive Bayes": lambda: make_pipeline(TfidfVectorizer(), MultinomialNB(alpha=0.1)),
    "forest": lambda: make_pipeline(TfidfVectorizer(), RandomForestClassifier(random_state=0)),
}
_PAIRS = {
    "autos and motorcycles": "rec.autos|rec.motorcycles",
    "medicine and space": "sci.med|sci.space",
}


@cache
def read(name, split):
    """A split of a folder in DATA, of an Amazon domain, or of a pair of newsgroups."""
    if name in _PAIRS:
        posts = read("20newsgroups", split)
        return posts[posts["label"].str.fullmatch(_PAIRS[name])].reset_index(drop=True)
    path = (
        DATA / name / f"{split}.jsonl.gz"
        if (DATA / name).exists()
        else DATA / f"amazon_multidomain/{name}_{split}.jsonl.gz"
    )
    return pd.read_json(path, lines=True, dtype=False)


@cache
def fit(model, name):
    train = read(name, "train")
    return MODELS[model]().fit(train["text"], train["label"])


def spread_by_length(texts, n_texts):
    """The middle text of each of n equal bands of length."""
    ordered = sorted(texts, key=len)
    return [
        ordered[int((band + 0.5) * len(ordered) / n_texts)]
        for band in range(min(n_texts, len(ordered)))
    ]


def measure(call, repeats=1):
    """Median seconds on one thread, each time with nothing of ours cached."""
    seconds = []
    with threadpool_limits(1):
        for _ in range(repeats):
            draw_masks.cache_clear()
            start = time.perf_counter()
            call()
            seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def write_time(seconds):
    return f"{seconds:,.1f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def compare(ours, peer):
    ratio = peer / ours
    return {
        "ours": write_time(ours),
        "peer": write_time(peer),
        "ratio": f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.1f}x",
    }


def agree(found, references):
    """The mean share of the references' features that were found, and the relative error of shared weights."""
    pairs = [
        (each, reference) for each, reference in zip(found, references, strict=True) if reference
    ]
    shared = np.array(
        [
            (each[key], reference[key])
            for each, reference in pairs
            for key in each.keys() & reference.keys()
        ]
    )
    overlap = np.mean(
        [len(each.keys() & reference.keys()) / len(reference) for each, reference in pairs]
    )
    return overlap, np.abs(shared[:, 0] - shared[:, 1]).sum() / np.abs(shared[:, 1]).sum()


def compare_fidelity(ours, peers, references):
    (our_overlap, our_error) = agree(ours, references)
    (peer_overlap, peer_error) = agree(peers, references)
    return {
        "overlap, ours / lime": f"{our_overlap:.3f} / {peer_overlap:.3f}",
        "weight error, ours / lime": f"{our_error:.1%} / {peer_error:.1%}",
    }

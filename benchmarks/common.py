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
_NEWSGROUP_PAIRS = {
    "autos and motorcycles": "rec.autos|rec.motorcycles",
    "medicine and space": "sci.med|sci.space",
}


@cache
def read(name, split):
    """Return one split of a data set as a DataFrame.

    Args:
        name: A folder in `DATA`, an Amazon domain such as "books", or a pair of newsgroups.
        split: "train", "test" or "ood".
    """
    if name in _NEWSGROUP_PAIRS:
        posts = read("20newsgroups", split)
        in_pair = posts["label"].str.fullmatch(_NEWSGROUP_PAIRS[name])
        return posts[in_pair].reset_index(drop=True)
    if (DATA / name).exists():
        path = DATA / name / f"{split}.jsonl.gz"
    else:
        path = DATA / "amazon_multidomain" / f"{name}_{split}.jsonl.gz"
    return pd.read_json(path, lines=True, dtype=False)


@cache
def fit(model, name):
    """Return one of `MODELS`, trained on the named data set."""
    train = read(name, "train")
    return MODELS[model]().fit(train["text"], train["label"])


def spread_by_length(texts, n_texts):
    """Sort the texts by length into `n_texts` equal bands, and return the middle one of each."""
    ordered = sorted(texts, key=len)
    chosen = []
    for band in range(min(n_texts, len(ordered))):
        middle = int((band + 0.5) * len(ordered) / n_texts)
        chosen.append(ordered[middle])
    return chosen


def time_call(call, repeats=1, prepare=None):
    """Return the median seconds that a call takes. `prepare` runs untimed before each repeat."""
    seconds = []
    for _ in range(repeats):
        if prepare:
            prepare()
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return float(np.median(seconds))


def measure(call, repeats=1):
    """Return a call's median seconds on a peer's terms, with nothing of ours cached."""
    return time_call(call, repeats, prepare=draw_masks.cache_clear)


def write_time(seconds):
    """Return a duration as text, in seconds or milliseconds."""
    if seconds >= 1:
        return f"{seconds:,.1f} s"
    return f"{1000 * seconds:.3g} ms"


def write_ratio(ratio):
    """Return a ratio as text, with at least two digits."""
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:#.2g}x"


def compare(ours, peer):
    """Return the table cells for our seconds, the peer's, and how many times as fast we are."""
    return {"ours": write_time(ours), "peer": write_time(peer), "ratio": write_ratio(peer / ours)}


def compare_fidelity(ours, peers, references):
    """Return the table cells that say how close our explanations and lime's are to a reference.

    Each argument is a list with a dictionary from features to weights for each document.
    """
    our_overlap, our_error = _measure_agreement(ours, references)
    peer_overlap, peer_error = _measure_agreement(peers, references)
    return {
        "overlap, ours / lime": f"{our_overlap:.3f} / {peer_overlap:.3f}",
        "weight error, ours / lime": f"{our_error:.1%} / {peer_error:.1%}",
    }


def _measure_agreement(explanations, references):
    """Return the mean share of reference features found, and those features' relative error."""
    overlaps = []
    total_error = 0
    total_weight = 0
    for weights, reference in zip(explanations, references, strict=True):
        if not reference:
            continue
        shared = weights.keys() & reference.keys()
        overlaps.append(len(shared) / len(reference))
        for feature in shared:
            total_error += abs(weights[feature] - reference[feature])
            total_weight += abs(reference[feature])
    return np.mean(overlaps), total_error / total_weight

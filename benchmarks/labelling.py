"""How often 50 labels settle whether cleaning helped, and how often the interval holds the gain.

Each data set is cleaned once, by a simulated chain of three rounds, with its out-of-domain labels
hidden. Samples are then drawn again and again, and labelled by simulated labellers.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

import crowdclean
from benchmarks.cleaning import SETS
from benchmarks.common import DATA, read
from crowdclean.analysis.labelling.compared import list_answers
from crowdclean.analysis.unlabelled import list_unlabelled_ids
from crowdclean.tasks.label.content import decide_label
from crowdclean.tasks.label.drawing import draw_differing
from crowdclean.tasks.label.gain import choose_risk, count_labels, estimate_gain

N_DRAWS = 1000
N_LABELS = 50
MOST_DOUBLINGS = 3
N_POSTS = 1500  # Of the 20 newsgroups, so many are trained on, and so many are unlabelled.

_estimate_gain = cache(estimate_gain)


class _Pair(NamedTuple):
    new: np.ndarray
    old: np.ndarray
    truth: np.ndarray
    classes: tuple


class _Labellers(NamedTuple):
    error: float = 0.0
    n_workers: int = 1
    unsure: float = 0.0


LABELLERS = {
    "no errors": _Labellers(),
    "10% wrong": _Labellers(error=0.1),
    "10% wrong, three each": _Labellers(error=0.1, n_workers=3),
    "10% can't tell": _Labellers(unsure=0.1),
}


def run():
    """Yield a row for each data set, old model and kind of labellers."""
    for name, (train, hidden, word_list) in _list_sets().items():
        pairs = _clean(train, hidden, word_list)
        is_religion = name == "religion"
        cases = [("uncleaned", kind) for kind in list(LABELLERS)[: 4 if is_religion else 2]]
        if is_religion:
            cases.append(("threshold reset", "no errors"))
        for against, kind in cases:
            cells = _measure(pairs[against], LABELLERS[kind])
            yield {"data": name, "against": against, "simulated labellers": kind, **cells}


def _list_sets():
    """Return the training documents, those whose labels are hidden, and any list of clues."""
    sets = {}
    for name, (home, away, word_list) in SETS.items():
        sets[name] = (read(home, "train"), read(*away), DATA / word_list)
    posts = [read("20newsgroups", split) for split in ("train", "test")]
    sets["20 newsgroups"] = (*(split.sample(N_POSTS, random_state=0) for split in posts), None)
    return sets


def _clean(train, hidden, word_list):
    """Return the cleaned model's answers beside those of each model that needs no crowd."""
    hidden = hidden.assign(id=[f"d{number}" for number in range(len(hidden))])
    study = {
        "name": "hidden",
        "data": {"train": train, "unlabelled": hidden[["id", "text"]]},
        "arm": [{"name": "crowd", "branches": [1, 1, 1], "pick": "fresh", "effect": "focus"}],
        "simulate": {"relevant": word_list, "error": 0.05},
    }
    snapshot = crowdclean.simulate(study, jobs=1).snapshot
    truth = hidden.set_index("id")["label"][list_unlabelled_ids(snapshot)].to_numpy(str)
    new = np.array(list_answers(snapshot, "crowd"))
    pairs = {}
    for against in ("uncleaned", "threshold reset"):
        old = np.array(list_answers(snapshot, against))
        pairs[against] = _Pair(new, old, truth, snapshot.classes)
    return pairs


def _measure(pair, labellers):
    true_gain = (np.sum(pair.new == pair.truth) - np.sum(pair.old == pair.truth)) / len(pair.truth)
    rng = np.random.default_rng(0)
    first_gains, last_gains = [], []
    for draw in range(N_DRAWS):
        gains = _label_until_settled(pair, labellers, draw, rng)
        first_gains.append(gains[0])
        last_gains.append(gains[-1])

    estimates, lows, highs, _ = zip(*first_gains, strict=True)
    return {
        "differ": f"{np.sum(pair.new != pair.old)} of {len(pair.truth)}",
        "true gain": f"{100 * true_gain:+.1f}",
        "mean estimate": f"{100 * np.mean(estimates):+.1f}",
        "mean width": f"{100 * (np.mean(highs) - np.mean(lows)):.1f}",
        "50 labels: holds / right / wrong": _write_rates(first_gains, true_gain),
        "with --more: holds / right / wrong": _write_rates(last_gains, true_gain),
    }


def _write_rates(gains, true_gain):
    """Return how often the interval holds the gain, and the verdict is right, or wrong."""
    true_verdict = {1: "better", 0: "same", -1: "worse"}[np.sign(true_gain)]
    holds = [gain.low <= true_gain <= gain.high for gain in gains]
    right = [gain.verdict == true_verdict for gain in gains]
    wrong = [gain.verdict not in (true_verdict, "unclear") for gain in gains]
    return " / ".join(f"{100 * np.mean(cases):.1f}" for cases in (holds, right, wrong))


def _label_until_settled(pair, labellers, draw, rng):
    """Return the gain at each look of a researcher who doubles the sample while it is unclear."""
    new, old = pair.new.tolist(), pair.old.tolist()
    rows = draw_differing(new, old, N_LABELS * 2**MOST_DOUBLINGS, [draw])
    sizes = {
        "n_differing": int(np.sum(pair.new != pair.old)),
        "n_documents": len(new),
        "n_classes": len(pair.classes),
    }
    labelled = []
    gains = []
    for n_doublings in range(MOST_DOUBLINGS + 1):
        for row in rows[len(labelled) : N_LABELS * 2**n_doublings]:
            label = _label(pair.truth[row], pair.classes, labellers, rng)
            labelled.append((label, new[row], old[row]))
        gains.append(_estimate_gain(count_labels(labelled), **sizes, risk=choose_risk(n_doublings)))
        if gains[-1].verdict != "unclear":
            break
    return gains


def _label(true_class, classes, labellers, rng):
    answers = []
    for chance in rng.random(labellers.n_workers):
        if chance < labellers.unsure:
            answers.append("")
        elif chance < labellers.unsure + labellers.error:
            others = [name for name in classes if name != true_class]
            answers.append(others[rng.integers(len(others))])
        else:
            answers.append(true_class)
    return decide_label(answers)

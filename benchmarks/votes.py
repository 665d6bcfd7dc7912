"""Dawid-Skene beside crowd-kit's: accuracy on real votes, and speed on a million simulated ones."""

from functools import partial

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

import crowdclean
from benchmarks.common import DATA, compare, measure

N_ITEMS = 200_000
N_WORKERS = 5000
N_VOTES_PER_ITEM = 5


def run():
    """Yield rows for each real data set, whole and thinned out, then one for simulated votes."""
    for name in ("rte", "bluebirds"):
        folder = DATA / f"votes_{name}"
        votes = pd.read_csv(folder / "votes.csv")
        truth = pd.read_csv(folder / "truth.csv").set_index("task")["label"]
        yield _compare(name, [votes], truth)
        draws = [votes.groupby("task").sample(3, random_state=seed) for seed in range(30)]
        yield _compare(f"{name}, 3 votes a task (30 draws)", draws, truth)

    votes, truth = _simulate_votes()
    yield _compare("a million simulated votes", [votes], truth)


def _simulate_votes():
    """Return the votes of workers of mixed skill on items with two labels, and the true labels."""
    rng = np.random.default_rng(0)
    truth = pd.Series(rng.integers(2, size=N_ITEMS))
    skill = rng.uniform(0.5, 0.95, N_WORKERS)
    items = truth.index.repeat(N_VOTES_PER_ITEM)
    # Steps that add up to less than a full circle never reach a worker twice for one item.
    steps = rng.integers(1, N_WORKERS // N_VOTES_PER_ITEM, size=(N_ITEMS, N_VOTES_PER_ITEM))
    starts = rng.integers(N_WORKERS, size=(N_ITEMS, 1))
    workers = (starts + steps.cumsum(axis=1)).ravel() % N_WORKERS
    is_wrong = rng.random(len(items)) > skill[workers]
    true_labels = truth[items].to_numpy()
    labels = np.where(is_wrong, 1 - true_labels, true_labels)
    return pd.DataFrame({"task": items, "worker": workers, "label": labels}), truth


def _compare(case, draws, truth):
    """Return a row with the times on the first draw of votes, and the accuracies over all."""
    ours = partial(crowdclean.aggregate, method="dawid-skene")
    peer = DawidSkene().fit_predict
    majority = partial(crowdclean.aggregate, method="majority")
    our_seconds = measure(partial(ours, draws[0]), repeats=3)
    peer_seconds = measure(partial(peer, draws[0]), repeats=3)
    accuracies = [_write_accuracy(method, draws, truth) for method in (ours, peer, majority)]
    return {
        "votes": case,
        **compare(our_seconds, peer_seconds),
        "accuracy, ours / crowd-kit / majority": " / ".join(accuracies),
    }


def _write_accuracy(aggregate, draws, truth):
    accuracies = []
    for votes in draws:
        labels = aggregate(votes)
        accuracies.append((labels[truth.index] == truth).mean())
    return f"{np.mean(accuracies):.3f}"

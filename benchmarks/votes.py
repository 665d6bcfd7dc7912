"""Dawid-Skene beside crowd-kit's: accuracy on real votes, and speed on a million simulated ones."""

from functools import partial

import numpy as np
import pandas as pd
from crowdkit.aggregation import DawidSkene

import crowdclean
from benchmarks.common import DATA, compare, measure


def run():
    for name in ("rte", "bluebirds"):
        votes, truth = (
            pd.read_csv(DATA / f"votes_{name}/{file}.csv") for file in ("votes", "truth")
        )
        truth = truth.set_index("task")["label"]
        yield _compare(name, [votes], truth)
        draws = [votes.groupby("task").sample(3, random_state=seed) for seed in range(30)]
        yield _compare(f"{name}, 3 votes a task (30 draws)", draws, truth)
    rng = np.random.default_rng(0)
    truth = pd.Series(rng.integers(2, size=200_000))
    skill = rng.uniform(0.5, 0.95, 5000)
    tasks = truth.index.repeat(5)
    workers = rng.integers(5000, size=1_000_000)
    labels = truth[tasks].to_numpy() ^ (rng.random(len(tasks)) > skill[workers])
    yield _compare(
        "a million simulated votes",
        [pd.DataFrame({"task": tasks, "worker": workers, "label": labels})],
        truth,
    )


def _compare(case, draws, truth):
    ours, majority = (
        partial(crowdclean.aggregate, method=method) for method in ("dawid-skene", "majority")
    )
    methods = (ours, DawidSkene().fit_predict, majority)
    accuracies = (
        np.mean([(method(votes)[truth.index] == truth).mean() for votes in draws])
        for method in methods
    )
    return {
        "votes": case,
        **compare(*(measure(partial(method, draws[0]), 3) for method in methods[:2])),
        "accuracy, ours / crowd-kit / majority": " / ".join(f"{each:.3f}" for each in accuracies),
    }

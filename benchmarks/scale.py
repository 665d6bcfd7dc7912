"""Ten times the documents, two cores against one, and Dask against local processes."""

import multiprocessing
import resource
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from distributed import LocalCluster

import crowdclean
from benchmarks.common import DATA, read, write_time


def run():
    with tempfile.TemporaryDirectory() as folder:
        small, large = (_run_apart(Path(folder), n_copies) for n_copies in (1, 10))
    yield _compare(
        "20 newsgroups, one round: 18,846 posts, then ten times as many", small[0], large[0]
    )
    yield {
        "case": "its peak memory",
        "first": f"{small[1]:.1f} GB",
        "second": f"{large[1]:.1f} GB",
        "ratio": f"{large[1] / small[1]:.1f}x",
    }

    study = {
        "name": "cores",
        "data": {"train": read("dvd", "train"), "test": read("dvd", "test")},
        "model": {"kind": "svm"},
        "arm": [{"name": name, "branches": [8, 2], "pool": 300} for name in "ab"],
        "simulate": {"relevant": DATA / "imdb_counterfactual/relevant.txt"},
    }
    two = _simulate(study, jobs=2)
    yield _compare("50 SVMs on dvd reviews: two processes, then one", two, _simulate(study, jobs=1))
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        yield _compare(
            "the same: two processes, then two Dask workers",
            two,
            _simulate(study, scheduler=cluster.scheduler_address),
        )


def _compare(case, first, second):
    return {
        "case": case,
        "first": write_time(first),
        "second": write_time(second),
        "ratio": f"{second / first:.2f}x",
    }


def _simulate(study, **options):
    start = time.perf_counter()
    crowdclean.simulate(study, **options)
    return time.perf_counter() - start


def _run_apart(folder, n_copies):
    """Each further copy of a post loses a tenth of its words and gains a new one, so the vocabulary grows too."""
    rng = np.random.default_rng(0)

    def vary(text):
        words = np.array(text.split(), dtype=object)
        return " ".join([*words[rng.random(len(words)) > 0.1], f"new{rng.integers(10**9)}"])

    for split in ("train", "test"):
        posts = read("20newsgroups", split)[["text", "label"]]
        copies = [posts, *(posts.assign(text=posts["text"].map(vary)) for _ in range(n_copies - 1))]
        pd.concat(copies).to_json(folder / f"{split}.jsonl", orient="records", lines=True)
    study = {
        "name": "large",
        "data": {split: folder / f"{split}.jsonl" for split in ("train", "test")},
        "arm": [{"name": "a", "branches": [1]}],
    }
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_measure_here, study, folder / "large.db").result()


def _measure_here(study, db):
    return _simulate(study, db=db, jobs=1), resource.getrusage(
        resource.RUSAGE_SELF
    ).ru_maxrss / 2**20

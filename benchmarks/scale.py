"""Measure three times the documents, two cores against one, and Dask against local processes."""

import multiprocessing
import resource
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from distributed import LocalCluster

import crowdclean
from benchmarks.common import DATA, read, time_call, write_time


class _Cost(NamedTuple):
    seconds: float
    peak_gigabytes: float


def run():
    """Yield rows that each compare a first run with a second."""
    yield from _compare_sizes()
    yield from _compare_executors()


def _compare_sizes():
    small = _measure_newsgroups(n_copies=1)
    large = _measure_newsgroups(n_copies=3)
    case = "20 newsgroups, one round: 18,846 posts, then three times as many"
    yield _compare_times(case, small.seconds, large.seconds)
    yield {
        "case": "its peak memory",
        "first": f"{small.peak_gigabytes:.1f} GB",
        "second": f"{large.peak_gigabytes:.1f} GB",
        "ratio": f"{large.peak_gigabytes / small.peak_gigabytes:.1f}x",
    }


def _compare_executors():
    study = {
        "name": "cores",
        "data": {"train": read("dvd", "train"), "test": read("dvd", "test")},
        "model": {"kind": "svm"},
        "arm": [{"name": name, "branches": [4, 2], "pool": 300} for name in ("a", "b")],
        "simulate": {"relevant": DATA / "imdb_counterfactual/relevant.txt"},
    }
    on_two = _time_simulation(study, jobs=2)
    on_one = _time_simulation(study, jobs=1)
    yield _compare_times("26 SVMs on dvd reviews: two processes, then one", on_two, on_one)
    with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as cluster:
        on_dask = _time_simulation(study, scheduler=cluster.scheduler_address)
    yield _compare_times("the same: two processes, then two Dask workers", on_two, on_dask)


def _compare_times(case, first, second):
    return {
        "case": case,
        "first": write_time(first),
        "second": write_time(second),
        "ratio": f"{second / first:.2f}x",
    }


def _time_simulation(study, **options):
    return time_call(lambda: crowdclean.simulate(study, **options))


def _measure_newsgroups(n_copies):
    """Return the cost of one round, run in a new process so that the peak memory is its own."""
    context = multiprocessing.get_context("forkserver")
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(1, context) as pool:
        files = _write_newsgroups(Path(folder), n_copies)
        study = {"name": "large", "data": files, "arm": [{"name": "a", "branches": [1]}]}
        return pool.submit(_measure_in_this_process, study, Path(folder, "large.db")).result()


def _measure_in_this_process(study, db):
    seconds = _time_simulation(study, db=db, jobs=1)
    peak_kilobytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return _Cost(seconds, peak_kilobytes / 2**20)


def _write_newsgroups(folder, n_copies):
    """Write each split with `n_copies` versions of every post, and return the files by split."""
    rng = np.random.default_rng(0)
    files = {}
    for split in ("train", "test"):
        posts = read("20newsgroups", split)[["text", "label"]]
        copies = [posts]
        for _ in range(n_copies - 1):
            texts = [_vary(text, rng) for text in posts["text"]]
            copies.append(posts.assign(text=texts))
        files[split] = folder / f"{split}.jsonl"
        pd.concat(copies).to_json(files[split], orient="records", lines=True)
    return files


def _vary(text, rng):
    """Drop a tenth of the words and add a new one, so that the vocabulary grows with the copies."""
    words = np.array(text.split(), dtype=object)
    kept = words[rng.random(len(words)) > 0.1]
    new_word = f"new{rng.integers(10**9)}"
    return " ".join([*kept, new_word])

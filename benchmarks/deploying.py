"""`deploy` beside MLflow's scoring server, on the same pipeline and the same documents.

Ours also checks a token, explains each document, and stores it with its prediction.
"""

import asyncio
import json
import pickle
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import aiohttp
import httpx
import numpy as np
import psutil

import crowdclean
from benchmarks.common import MODELS as PIPELINES
from benchmarks.common import read, write_ratio, write_time
from benchmarks.mlflow_app import find_mlflow, serve_mlflow
from benchmarks.servers import ModelServer

SECONDS = 1
N_TURNS = 5  # The servers take turns, so that a slow spell of the machine hits both.
LOADS = [(1, 1), (1, 16), (100, 4)]  # Documents in a request, and clients.
MODELS = {
    "religion, logistic": ("religion", {}),
    "20 newsgroups, logistic": ("20newsgroups", {}),
    "religion, logistic with bigrams": ("religion", {"ngrams": 2}),
    "religion, a fitted TfidfVectorizer pipeline": ("religion", {"fitted": "logistic"}),
    "religion, RBF SVM (LIME)": ("religion", {"kind": "svm"}),
}
_N_DOCUMENTS = 600
_MOST_TRAINING_DOCUMENTS = 2000  # More would only make the servers slower to start.


class _Load(NamedTuple):
    """Each request's seconds, the seconds that all took, and the server's processor time."""

    latencies: tuple = ()
    elapsed: float = 0
    processor_seconds: float = 0

    @property
    def requests_per_second(self):
        """How many requests were answered in a second."""
        return len(self.latencies) / self.elapsed

    def add(self, other):
        """Return this load and another as one."""
        return _Load(*(own + more for own, more in zip(self, other, strict=True)))

    def __str__(self):
        slowest = write_time(np.percentile(self.latencies, 99))
        spent = write_time(self.processor_seconds / len(self.latencies))
        return f"{self.requests_per_second:,.1f}/s, 99% under {slowest}, {spent} of CPU"


def run():
    """Yield a row for each model and load."""
    mlflow = find_mlflow()
    for case, (dataset, model) in MODELS.items():
        with tempfile.TemporaryDirectory() as folder:
            for row in _compare(mlflow, Path(folder), dataset, model):
                yield {"model": case, **row}


def _compare(mlflow, folder, dataset, model):
    train, test = (read(dataset, split)[["text", "label"]] for split in ("train", "test"))
    train = train.sample(frac=1, random_state=0).head(_MOST_TRAINING_DOCUMENTS)
    test = test.sample(_N_DOCUMENTS, random_state=0)
    if "fitted" in model:
        own = PIPELINES[model["fitted"]]().fit(train["text"], train["label"])
        (folder / "own.pkl").write_bytes(pickle.dumps(own))
        model = {"fitted": str(folder / "own.pkl")}
    arm = {"name": "a", "branches": [1], "control": "random-vetoes"}
    study = {"name": "load", "data": {"train": train, "test": test}, "model": model, "arm": [arm]}
    results = crowdclean.simulate(study, db=folder / "load.db", jobs=1)
    texts = test["text"].str.strip().tolist()

    with (
        ModelServer("load", "--db", folder / "load.db") as server,
        serve_mlflow(mlflow, folder, results.pipeline()) as (peer_url, peer_id),
    ):
        ours = _Target(f"{server.url}/predict", "documents", server.headers, server.process.pid)
        peer = _Target(f"{peer_url}/invocations", "inputs", {}, peer_id)
        _require_same_answers(ours, peer, texts[:20])
        for n_documents, n_clients in LOADS:
            our_bodies = ours.cycle_bodies(texts, n_documents)
            peer_bodies = peer.cycle_bodies(texts, n_documents)
            our_load = peer_load = _Load()
            for _ in range(N_TURNS):
                our_load = our_load.add(ours.measure(our_bodies, n_clients))
                peer_load = peer_load.add(peer.measure(peer_bodies, n_clients))
            yield {
                "documents, clients": f"{n_documents}, {n_clients}",
                "ours": our_load,
                "peer": peer_load,
                "ratio": write_ratio(our_load.requests_per_second / peer_load.requests_per_second),
            }


def _require_same_answers(ours, peer, texts):
    predictions = ours.ask(texts)
    probabilities = [list(prediction["probabilities"].values()) for prediction in predictions]
    assert np.allclose(probabilities, peer.ask(texts), atol=1e-6), "the servers disagree"
    assert any(prediction["weights"] for prediction in predictions), "nothing was explained"


class _Target(NamedTuple):
    """Where a server takes documents, under which key, with which headers, in which process."""

    url: str
    key: str
    headers: dict
    process_id: int

    def ask(self, texts):
        """Return the server's predictions for some texts."""
        with httpx.Client(headers=self.headers, timeout=60, trust_env=False) as client:
            reply = client.post(self.url, json={self.key: texts})
        return reply.raise_for_status().json()["predictions"]

    def cycle_bodies(self, texts, n_documents):
        """Return requests that go through the texts again and again."""
        bodies = []
        for start in range(0, len(texts), n_documents):
            batch = list(islice(cycle(texts), start, start + n_documents))
            bodies.append(json.dumps({self.key: batch}).encode())
        return cycle(bodies)

    def measure(self, bodies, n_clients):
        """Have each client send one request after another for `SECONDS`. Any error stops it."""
        processor_before = self._count_processor_seconds()
        start = time.perf_counter()
        seconds = asyncio.run(self._apply_load(bodies, n_clients, start + SECONDS))
        elapsed = time.perf_counter() - start
        spent = self._count_processor_seconds() - processor_before
        return _Load(tuple(seconds), elapsed, spent)

    async def _apply_load(self, bodies, n_clients, deadline):
        seconds = []

        async def keep_asking(session):
            while (start := time.perf_counter()) < deadline:
                async with session.post(self.url, data=next(bodies)) as reply:
                    await reply.read()
                seconds.append(time.perf_counter() - start)

        headers = {"Content-Type": "application/json", **self.headers}
        async with aiohttp.ClientSession(headers=headers, raise_for_status=True) as session:
            await asyncio.gather(*(keep_asking(session) for _ in range(n_clients)))
        return seconds

    def _count_processor_seconds(self):
        first = psutil.Process(self.process_id)
        times = [process.cpu_times() for process in [first, *first.children(recursive=True)]]
        return sum(own.user + own.system for own in times)

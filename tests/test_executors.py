import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

import crowdclean
from crowdclean.runner.executors import LocalExecutor
from tests.support.servers import Server, find_free_port, wait_until
from tests.support.studies import describe_study, write_study
from tests.support.visitor import Visitor
from tests.test_simulation import GOLD, MIXED, NOISY, assert_same, simulate


@pytest.fixture
def cluster():
    """A scheduler's address, and its two worker processes."""
    port = find_free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:

        def launch(*arguments):
            place = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            command = [sys.executable, "-m", "dask", *arguments, *place]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        launch("scheduler", "--port", str(port))
        workers = [launch("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_one_seed_gives_the_same_results_with_one_process_or_two():
    study = describe_study(MIXED, simulate=NOISY, gold=GOLD)
    alone = crowdclean.simulate(study, jobs=1)
    assert_same(alone, crowdclean.simulate(study, jobs=2))
    assert not alone.votes.equals(crowdclean.simulate(study | {"seed": 1}, jobs=1).votes)


def test_a_killed_local_process_is_replaced(monkeypatch):
    executors, start_pool = [], LocalExecutor._start_pool
    monkeypatch.setattr(
        LocalExecutor,
        "_start_pool",
        lambda self: executors.append(start_pool(self)) or executors[-1],
    )

    def kill_one(done, _):
        if done == 2:
            os.kill(next(iter(executors[0]._processes)), signal.SIGKILL)
            wait_until(lambda: executors[0]._flags.broken)

    assert_same(
        crowdclean.simulate(describe_study(MIXED), jobs=2, on_progress=kill_one), simulate(MIXED)
    )
    assert len(executors) == 2


def test_a_dask_cluster_gives_the_same_results_though_a_worker_is_killed(cluster):
    address, workers = cluster
    study = describe_study(MIXED, simulate=NOISY)
    results = crowdclean.simulate(
        study, scheduler=address, on_progress=lambda done, _: done == 4 and workers[0].kill()
    )
    assert workers[0].poll() == -signal.SIGKILL
    assert_same(results, crowdclean.simulate(study, jobs=1))


def test_sweeps_and_live_studies_run_on_a_dask_cluster(cluster):
    address, _ = cluster
    there, here = (
        crowdclean.sweep(describe_study(), seeds=2, **how)
        for how in ({"scheduler": address}, {"jobs": 1})
    )
    assert there.runs.equals(here.runs)
    with Server(write_study({"branches": [1, 1]}), "--scheduler", address) as server:
        for worker in (Visitor(server.url), Visitor(server.url)):
            wait_until(lambda worker=worker: worker.start().words)
            assert worker.post().code
        wait_until(lambda: crowdclean.open_results("tiny").curves["round"].max() == 2)

import signal
import subprocess
import sys
from contextlib import ExitStack

import pytest
from distributed import Client

import crowdclean
from benchmarks.servers import Server, find_free_port, wait_until
from tests.support.simulations import MIXED, NOISY, assert_same
from tests.support.studies import describe_study, write_study
from tests.support.visitor import Visitor


@pytest.fixture
def cluster():
    """The address of a Dask scheduler on loopback, and the two processes that work for it."""
    port = find_free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:

        def launch(*arguments):
            options = [
                "--host",
                "127.0.0.1",
                "--no-dashboard",
                "--dashboard-address",
                "127.0.0.1:0",
            ]
            command = [sys.executable, "-m", "dask", *arguments, *options]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        launch("scheduler", "--port", str(port))
        workers = [launch("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        with Client(address, timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_dask_cluster_gives_the_same_results_though_a_worker_is_killed(cluster):
    address, workers = cluster
    study = describe_study(MIXED, simulate=NOISY)

    def kill_a_worker(n_done, _):
        if n_done == 4:
            workers[0].kill()

    results = crowdclean.simulate(study, scheduler=address, on_progress=kill_a_worker)
    assert workers[0].poll() == -signal.SIGKILL
    assert_same(results, crowdclean.simulate(study, jobs=1))


def test_sweeps_and_live_studies_run_on_a_dask_cluster(cluster):
    address, _ = cluster
    there = crowdclean.sweep(describe_study(), seeds=2, scheduler=address)
    here = crowdclean.sweep(describe_study(), seeds=2, jobs=1)
    assert there.runs.equals(here.runs)
    with Server(write_study({"branches": [1, 1]}), "--scheduler", address) as server:
        for worker in (Visitor(server.url), Visitor(server.url)):
            wait_until(lambda worker=worker: worker.start().words)
            assert worker.post().code
        wait_until(lambda: crowdclean.open_results("tiny").curves["round"].max() == 2)

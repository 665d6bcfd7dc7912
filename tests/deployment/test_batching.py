import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.servers import wait_until
from crowdclean.deployment.batching import Batcher


@pytest.mark.parametrize("divisors", [[2, 3, 4], [2, 0, 4]])
def test_waiting_jobs_share_a_call_and_a_failure_stays_with_its_job(divisors):
    batches = []
    may_go_on = threading.Event()

    def divide(jobs):
        batches.append(sorted(jobs))
        may_go_on.wait()
        return [12 // job for job in jobs]

    batcher = Batcher(divide)
    with ThreadPoolExecutor(4) as pool:
        pool.submit(batcher.run, 1)
        wait_until(lambda: batches)
        futures = {divisor: pool.submit(batcher.run, divisor) for divisor in divisors}
        wait_until(lambda: len(batcher._waiting) == 3)
        may_go_on.set()

    assert batches[:2] == [[1], sorted(divisors)]
    if 0 in divisors:
        assert isinstance(futures.pop(0).exception(), ZeroDivisionError)
    assert all(future.result() == 12 // divisor for divisor, future in futures.items())

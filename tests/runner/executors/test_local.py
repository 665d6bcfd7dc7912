import os
import signal

import crowdclean
from benchmarks.servers import wait_until
from crowdclean.runner.executors import LocalExecutor
from tests.support.simulations import GOLD, MIXED, NOISY, assert_same, simulate
from tests.support.studies import describe_study


def test_one_seed_gives_the_same_results_with_one_process_or_two():
    study = describe_study(MIXED, simulate=NOISY, gold=GOLD)
    alone = crowdclean.simulate(study, jobs=1)
    assert_same(alone, crowdclean.simulate(study, jobs=2))
    assert not alone.votes.equals(crowdclean.simulate(study | {"seed": 1}, jobs=1).votes)


def test_a_killed_local_process_is_replaced(monkeypatch):
    pools = []
    start_pool = LocalExecutor._start_pool

    def start_and_note_pool(executor):
        pools.append(start_pool(executor))
        return pools[-1]

    def kill_a_process(n_done, _):
        if n_done == 2:
            process_ids = list(pools[0]._processes)
            os.kill(process_ids[0], signal.SIGKILL)
            wait_until(lambda: pools[0]._flags.broken)

    monkeypatch.setattr(LocalExecutor, "_start_pool", start_and_note_pool)
    results = crowdclean.simulate(describe_study(MIXED), jobs=2, on_progress=kill_a_process)
    assert_same(results, simulate(MIXED))
    assert len(pools) == 2

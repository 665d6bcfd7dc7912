import psutil

import crowdclean
from tests.support.simulations import GOLD, MIXED, NOISY, assert_same, simulate
from tests.support.studies import describe_study


def test_one_seed_gives_the_same_results_with_one_process_or_two():
    study = describe_study(MIXED, simulate=NOISY, gold=GOLD)
    alone = crowdclean.simulate(study, jobs=1)
    assert_same(alone, crowdclean.simulate(study, jobs=2))
    assert not alone.votes.equals(crowdclean.simulate(study | {"seed": 1}, jobs=1).votes)


def test_a_killed_local_process_is_replaced():
    older = set(psutil.Process().children())
    killed = []

    def kill_the_processes(n_done, _):
        if n_done == 2:
            for process in set(psutil.Process().children()) - older:
                if "LokyProcess" in " ".join(process.cmdline()):
                    process.kill()
                    killed.append(process)

    results = crowdclean.simulate(describe_study(MIXED), jobs=2, on_progress=kill_the_processes)
    assert_same(results, simulate(MIXED))
    assert len(killed) == 2

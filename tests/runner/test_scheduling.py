from collections import Counter

import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import Outcome
from crowdclean.report.results import Results
from tests.support.studies import arrive, send, start, train_all


def results_of(study):
    return Results(Snapshot(study))


def test_arms_stay_balanced_counting_live_work(store):
    study = start(store, [{"name": name, "branches": [6]} for name in "abc"])
    order = []
    for number in range(15):
        assignment = arrive(study)
        if number % 2:
            send(study, assignment)
        order.append(results_of(study).tasks["arm"].iloc[-1])
    assert all(set(order[start : start + 3]) == set("abc") for start in range(0, 15, 3))
    assert len({tuple(order[start : start + 3]) for start in range(0, 15, 3)}) > 1


@pytest.mark.parametrize(("same_path", "rounds"), [(False, {1: 2}), (True, {1: 2, 2: 2})])
def test_one_person_works_twice_on_a_path_only_if_allowed(store, same_path, rounds):
    study = start(store, crowd={"tasks": 10, "same_path": same_path})
    assignment = arrive(study)
    while assignment.task:
        send(study, assignment)
        train_all(study)
        assignment = runner.assign_task(study, assignment.worker.id)
    assert Counter(results_of(study).tasks["round"]) == rounds
    assert assignment.worker.outcome is Outcome.DONE

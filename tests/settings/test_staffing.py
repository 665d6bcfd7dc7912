import random

import pytest

from crowdclean import runner
from crowdclean.settings import Arm, Crowd, Recruitment
from crowdclean.settings.staffing import (
    choose_wait_minutes,
    count_fewest_people,
    count_most_tasks,
    count_people,
)
from crowdclean.storage import Store
from tests.support.scheduling import grow_all, start_untrained
from tests.support.studies import send

TRUST = {"task": "trust", "compare": ["uncleaned", "topic"]}


def make_arms(*arms):
    return [Arm(name=f"arm{number}", **arm) for number, arm in enumerate(arms)]


@pytest.mark.parametrize(
    ("arms", "crowd", "n_fewest", "n_enough", "n_most_tasks"),
    [
        ([{}], {}, 30, 30, 1),
        ([{"branches": [1, 1, 1], "workers": 3}], {"tasks": 3}, 9, 9, 1),
        ([{"branches": [1, 1, 1], "workers": 3}], {"tasks": 3, "same_path": True}, 3, 3, 3),
        ([{}], {"tasks": 30, "same_path": True}, 1, 1, 30),
        ([{}], {"tasks": 3}, 10, 12, 3),
        ([{}], {"tasks": 30}, 3, 3, 10),
        ([TRUST], {"tasks": 5, "same_path": True}, 20, 20, 1),
        ([TRUST, TRUST | {"explainer": "greedy"}], {"tasks": 2, "same_arm": False}, 20, 20, 2),
        ([{"task": "predict"}, {"task": "predict"}], {"tasks": 2}, 40, 40, 1),
        ([TRUST, TRUST | {"question": "Which?"}], {"tasks": 2}, 40, 40, 1),
        ([{}, {}], {"tasks": 30, "same_arm": True}, 6, 33, 10),
    ],
)
def test_people_are_counted_by_the_rules_on_paths(arms, crowd, n_fewest, n_enough, n_most_tasks):
    design = make_arms(*arms), Crowd(**crowd)
    assert count_fewest_people(*design) == n_fewest
    assert count_people(*design) == n_enough
    assert count_most_tasks(*design) == n_most_tasks


def draw_design(rng):
    arms = []
    for name in "ab"[: rng.randint(1, 2)]:
        branches = [rng.randint(1, 3), *(rng.choice([1, 1, 2]) for _ in range(rng.randint(0, 2)))]
        arms.append({"name": name, "branches": branches, "workers": rng.randint(1, 2)})
    return arms, {"tasks": rng.choice([2, 3, 4, 9]), "same_path": rng.random() < 0.3}


def work_in_any_order(study, n_people, rng, choose_document):
    """Let people act by lot until none can. Half the time, one goes on for as long as they can."""
    people = [runner.join(study).id for _ in range(n_people)]
    for person in people:
        runner.answer_consent(study, person, agreed=True)
        runner.read_instructions(study, person)
    one_by_one = rng.random() < 0.5
    idle = set()
    while hopeful := [person for person in people if person not in idle]:
        person = hopeful[0] if one_by_one else rng.choice(hopeful)
        assignment = runner.assign_task(study, person)
        idle.add(person)
        if assignment.task:
            send(study, assignment)
        elif assignment.wait is None:
            people.remove(person)
        if grow_all(study, choose_document) or assignment.task:
            idle = set()
        study.store.clock.pass_minutes(1)


def make_arms_alike(model, child):
    """Show the same tasks in the first round of every arm."""
    return f"{model.id if model.round else 0}.{child}"


def run_design(clock, seed):
    rng = random.Random(seed)
    arms, crowd = draw_design(rng)
    choose_document = rng.choice([None, make_arms_alike])
    crowd["same_arm"] = seed % 3 == 0
    with Store("sqlite://", clock=clock) as store:
        crowd["wait_minutes"] = 10_000
        study = start_untrained(store, arms, crowd=crowd, choose_document=choose_document)
        work_in_any_order(study, study.settings.n_people, rng, choose_document)
        assert runner.measure_progress(study).is_finished, (arms, crowd)


@pytest.mark.parametrize("seed", range(12))
def test_the_scheduler_finishes_with_that_many_people(clock, seed):
    run_design(clock, seed)


@pytest.mark.parametrize(
    ("branches", "crowd", "recruitment", "minutes"),
    [
        ([10], {}, {}, 12),
        ([10, 1, 1], {}, {}, 36),
        ([10, 1, 1], {"lease_minutes": 20}, {"minutes": 15}, 82),
        ([10, 1, 1], {"wait_minutes": 0}, {}, 0),
        (
            [10, 1, 1],
            {},
            {"platform": "prolific", "budget": 9, "reward": 1, "public_url": "https://a.example"},
            12,
        ),
    ],
)
def test_the_default_wait_follows_the_design(branches, crowd, recruitment, minutes):
    arms = make_arms({"branches": branches})
    assert choose_wait_minutes(arms, Crowd(**crowd), Recruitment(**recruitment)) == minutes

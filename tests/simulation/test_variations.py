from pathlib import Path

import numpy as np
import pytest

from crowdclean import load_study
from crowdclean.core.errors import SettingsError
from crowdclean.simulation.variations import list_values, list_variations
from tests.support.simulations import simulate
from tests.support.studies import RELEVANT, describe_study

ARMS = [{"name": "plain"}, {"name": "v1.2", "simulate": {"error": 0.3, "unsure": 0.5}}]


def vary(**changes):
    values = {key: [value] for key, value in changes.items()}
    (variation,) = list_variations(load_study(describe_study(ARMS)), values, n_seeds=1)
    return variation.settings


def list_crowds(settings):
    crowds = [settings.for_arm(arm.name).simulate for arm in settings.arm]
    return [(crowd.error, crowd.unsure) for crowd in crowds]


@pytest.mark.parametrize("key", ["v1.2.error", "v1.2.simulate.error", "arm.v1.2.simulate.error"])
def test_a_key_after_an_arms_name_changes_only_that_arm(key):
    assert list_crowds(vary(**{key: 0.1})) == [(0, 0), (0.1, 0.5)]


def test_a_bare_key_changes_every_arm_that_is_not_named():
    assert list_crowds(vary(error=0.2)) == [(0.2, 0), (0.2, 0.5)]
    settings = vary(**{"plain.error": 0.1, "plain.workers": 5, "error": 0.2, "workers": 3})
    assert list_crowds(settings) == [(0.1, 0), (0.2, 0.5)]
    assert [arm.workers for arm in settings.arm] == [5, 3]


@pytest.mark.parametrize(
    ("key", "message"),
    [("plian.error", "no arm 'plian'.*plain"), ("plain.tasks", "cannot vary"), ("model", "cannot")],
)
def test_a_key_without_a_place_is_refused(key, message):
    with pytest.raises(SettingsError, match=message):
        vary(**{key: 1})


def test_values_may_come_from_numpy_and_count_once():
    assert list_values("error", np.linspace(0, 0.5, 3)) == [0, 0.25, 0.5]
    assert list_values("branches", np.array([[2, 1], [3, 1], [2, 1]])) == [[2, 1], [3, 1]]
    (workers,) = list_values("workers", [np.int64(3), 3])
    assert vary(workers=workers).arm[0].workers == 3


def test_a_worker_behaves_by_the_arm_of_each_task():
    arms = [
        {"name": "right", "branches": [2]},
        {"name": "wrong", "branches": [2], "words": 5, "simulate": {"error": 1}},
    ]
    votes = simulate(arms, crowd={"tasks": 4, "same_arm": False}).votes
    is_wrong = votes["feature"].isin(RELEVANT) == (votes["vote"] == "veto")
    assert is_wrong.groupby(votes["arm"]).mean().to_dict() == {"right": 0, "wrong": 1}
    assert votes.groupby("worker")["arm"].nunique().max() == 2


def test_an_arms_crowd_can_know_another_list():
    Path("few.txt").write_text("alpha")
    arms = [{"name": "all"}, {"name": "few", "simulate": {"relevant": "few.txt"}}]
    kept = simulate(arms).votes.query("vote == 'keep'").groupby("arm")["feature"].agg(set)
    assert kept["few"] == {"alpha"}
    assert kept["all"] <= set(RELEVANT)

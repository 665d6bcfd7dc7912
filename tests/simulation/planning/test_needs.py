import numpy as np
import pytest

import crowdclean
from crowdclean.core.errors import SettingsError
from crowdclean.settings import Settings
from crowdclean.simulation.planning.answer import write_caveats, write_doubt, write_needs
from crowdclean.simulation.planning.needs import Need, list_needs
from crowdclean.simulation.runs import Run
from crowdclean.tasks.evidence import Contrast, Sample
from tests.support.studies import describe_study

SETTINGS = Settings(
    name="s",
    data={"train": "t.csv", "ood": "o.csv"},
    arm=[{"name": "a", "branches": [10, 2]}, {"name": "b", "branches": [4], "workers": 3}],
    recruitment={"reward": 1.5},
)


def plan(mean, spread, from_documents=0.0):
    """Return the need and the sentence of a z-test, whose error has a part that never shrinks."""

    def compare(paths):
        difference = np.mean(paths["b"])
        error = np.hypot(spread / len(paths["b"]) ** 0.5, from_documents)
        return [Contrast("accuracy", "b", "a", difference, abs(difference) > 1.96 * error)]

    sample = Sample({"b": [mean - spread, mean + spread] * 500}, compare, "the 30 documents")
    (need,) = list_needs(SETTINGS, [Run(None, None, [sample], 8, 10)] * 2, 0.8)
    (sentence,) = write_needs([need], SETTINGS, {"b.error": 0.1}, 0.8)
    return need, sentence


def test_people_and_cost_follow_from_the_paths_of_every_arm():
    need, sentence = plan(mean=-0.02, spread=0)
    assert (need.n_paths, need.n_people, need.n_recruits, need.cost) == (2, 12, 15, 18)
    assert sentence == (
        "Simulated, with b.error = 0.1: 12 people (2 first-round paths an arm, at a cost of 18.00 "
        "before fees) give 100% power (simulation error: 99% to 100%) to show that the accuracy "
        "is lower in “b” than in “a”. The runs put the difference at 2.0 points."
    )


@pytest.mark.parametrize(
    ("mean", "spread", "from_documents", "reason"),
    [
        (0.05, 0.05, 0.04, "the 30 documents are too few to show a difference of 5.0 points"),
        (0.008, 0.1, 0, "even 500 first-round paths in each arm give a power of"),
        (0.001, 0.1, 0, "the simulated runs show no clear difference (0.1 points, give or take"),
        (0, 0, 0, "the simulated runs show no difference at all"),
    ],
)
def test_a_plan_that_finds_no_size_says_why(mean, spread, from_documents, reason):
    need, sentence = plan(mean, spread, from_documents)
    assert need.n_people is None
    assert (
        f"no size was found that gives 80% power for the accuracy of “b” against “a”, "
        f"because {reason}" in sentence
    )


def test_a_size_whose_power_may_be_far_lower_asks_for_more_seeds():
    firm = Need("accuracy", "b", "a", 0.1, n_paths=9, power=0.8, low=0.7, high=0.9)
    unfound = Need("accuracy", "c", "a", 0.0, obstacle="there is no difference.")
    assert write_doubt([unfound, firm], 0.8) == []
    (warning,) = write_doubt([unfound, firm, firm._replace(low=0.21)], 0.8)
    assert "as low as 21%. Raise seeds" in warning


def test_a_plan_without_a_list_says_that_it_means_nothing():
    assert "say nothing about people" in write_caveats(SETTINGS)[0]


@pytest.mark.parametrize(
    ("power", "seeds", "message"),
    [
        (80, 10, "from 0.5 to 0.99, such as 0.8"),
        (0.8, 3, "would have 6. Raise seeds to at least 10"),
    ],
)
def test_a_plan_that_cannot_be_made_is_refused_before_any_run(power, seeds, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.sweep(
            describe_study(), power=power, seeds=seeds, jobs=1, on_progress=pytest.fail
        )

from pathlib import Path

import pandas as pd

from tests.support.simulations import GOLD
from tests.support.studies import write_study

QUICK = {"explainer": "contributions", "branches": [20]}


def test_a_sweep_says_how_many_people_are_needed(run):
    arms = [QUICK | {"name": "plain"}, QUICK | {"name": "clear"}]
    study = write_study(arms, gold=GOLD, simulate={"error": 0.4})
    study.write_text(study.read_text().replace(', ood = "ood.csv"', ""))
    printed = run(
        "sweep", study, "--vary", "clear.error=0", "--power", 0.8, "--seeds", 1, "--jobs", 1
    )

    (need,) = pd.read_csv("results/sweep_needed.csv").itertuples()
    assert (need.outcome, need.origin) == ("agreement: topic", "simulated")
    assert need.n_people == 2 * need.n_paths < 20
    assert need.low < need.power
    assert "People needed for 80% power (simulated)" in printed
    assert "without an out-of-domain set, no number of people can tell the better model" in printed
    assert f"Simulated, with clear.error = 0: {need.n_people} people" in printed
    assert "agreement with “topic” is higher in “clear” than in “plain”" in printed


def test_a_trust_study_is_planned_against_chance_and_an_old_plan_is_not_left_behind(run):
    arm = QUICK | {"task": "trust", "branches": [1], "compare": ["uncleaned", "topic"]}
    study = write_study(arm, gold=GOLD)
    printed = run("sweep", study, "--power", 0.8, "--seeds", 1, "--jobs", 1)
    # Wilson's interval for four right choices of four is the first that lies above a half.
    assert "Simulated: 4 people (4 an arm" in printed
    assert "higher in “crowd” than for workers who guess" in printed

    run("sweep", study, "--vary", "workers=1", "--seeds", 1, "--jobs", 1)
    assert not Path("results/sweep_needed.csv").exists()

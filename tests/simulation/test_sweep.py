import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import SettingsError
from tests.support.encoder import write_encoder
from tests.support.predicting import PREDICT, with_mistakes
from tests.support.studies import describe_study

SHORTCUTS_ONLY = pd.DataFrame({"text": ["alpha", "omega"] * 20, "label": ["astro", "sport"] * 20})


def test_a_sweep_shows_what_noise_costs_and_what_can_be_detected():
    arms = [{"name": "real", "branches": [5, 1]}, {"name": "single", "branches": [1, 1]}]
    swept = crowdclean.sweep(describe_study(arms), {"error": [0.0, 1.0]}, seeds=2, jobs=1)

    last_round = swept.summary.query("arm == 'real' and round == 2")
    assert last_round["error"].tolist() == [0, 1]
    assert last_round["n_tasks"].tolist() == [10, 10]
    assert last_round["accuracy"].tolist() == [1, 0]
    power = swept.power.query("arm == 'real' and against == 'uncleaned'")
    assert power["round"].tolist() == [2, 2]
    assert power["power"].tolist() == [1, 0]
    assert swept.power.query("arm == 'single'")["power"].isna().all()


def test_tasks_add_up_over_the_rounds_of_each_design():
    vary = {"branches": [[2, 2], [3]], "arm.workers": [2]}
    swept = crowdclean.sweep(describe_study(), vary, seeds=1, jobs=1)
    assert swept.summary[["branches", "round", "n_tasks"]].to_numpy().tolist() == [
        ["[2, 2]", 0, 0],
        ["[2, 2]", 1, 4],
        ["[2, 2]", 2, 12],
        ["[3]", 0, 0],
        ["[3]", 1, 6],
    ]
    for table in (swept.runs, swept.summary, swept.power):
        assert table.columns[:2].tolist() == ["branches", "arm.workers"]
        assert set(table["origin"]) == {"simulated"}


def test_each_run_is_the_simulation_with_its_seed():
    noisy = {"error": 0.3}
    calls = []
    swept = crowdclean.sweep(
        describe_study(seed=7, simulate=noisy),
        seeds=2,
        jobs=1,
        on_progress=lambda *counts: calls.append(counts),
    )
    assert calls == [(1, 2), (2, 2)]
    assert swept.runs["seed"].tolist() == [7, 7, 7, 8, 8, 8]

    alone = crowdclean.simulate(describe_study(seed=8, simulate=noisy), jobs=1)
    curve = alone.curves.query("split == 'ood' and metric == 'accuracy'")
    assert swept.runs.query("seed == 8")["accuracy"].tolist() == curve["mean"].tolist()


@pytest.mark.parametrize(
    ("vary", "seeds", "message"),
    [
        ({"kind": ["svm"]}, 1, "cannot vary 'kind'"),
        ({"name": ["other"]}, 1, "cannot vary 'name'"),
        ({"simulate.workers": [1]}, 1, "cannot vary 'simulate.workers'"),
        ({"error": [2]}, 1, "sweep: simulate.error: '2' does not fit"),
        ({"explainer": ["tree-path"]}, 1, "sweep: arm 'crowd': .*needs a decision tree"),
        ({"error": []}, 1, "at least one value for each key"),
        ({"error": 0.1}, 1, r"list of values for 'error'. Write \[0.1\]"),
        ({"pick": "random"}, 1, "list of values for 'pick'"),
        ({}, 0, "at least one seed"),
    ],
)
def test_what_cannot_be_swept_is_refused(vary, seeds, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.sweep(describe_study(), vary, seeds=seeds, jobs=1)


def test_a_sweep_compares_with_the_gold_standards_and_the_baselines():
    arm = {"branches": [2], "effect": "focus", "embeddings": write_encoder()}
    study = describe_study(arm, gold=[{"name": "published", "accuracy": 0.5}])
    power = crowdclean.sweep(study, seeds=2, jobs=1).power
    assert power[["against", "kind", "n_seeds"]].to_numpy().tolist() == [
        ["uncleaned", "start", 2],
        ["published", "gold", 2],
        ["threshold reset", "baseline", 2],
        ["sentence embeddings", "baseline", 2],
    ]


def test_a_drop_in_domain_is_neither_gain_nor_harm(caplog):
    study = describe_study({"branches": [4, 1, 1]}, data={"test": SHORTCUTS_ONLY, "ood": None})
    power = crowdclean.sweep(study, seeds=1, jobs=1).power.query("kind == 'start'")
    assert power["difference"].tolist() == [-0.5]
    assert power[["power", "harm"]].isna().all(axis=None)
    assert "no verdict" in caplog.text


def test_a_design_that_does_harm_has_no_power():
    study = describe_study({"branches": [4, 1, 1]}, data={"ood": SHORTCUTS_ONLY})
    power = crowdclean.sweep(study, seeds=2, jobs=1).power.query("kind == 'start'")
    assert power[["difference", "power", "harm"]].to_numpy().tolist() == [[-0.5, 0, 1]]


def test_a_trust_study_is_set_against_chance():
    arm = {"task": "trust", "branches": [1], "compare": ["uncleaned", "topic"]}
    study = describe_study(arm, gold=[{"name": "topic", "keep": "relevant.txt"}])
    swept = crowdclean.sweep(study, {"workers": [2, 12]}, seeds=2, jobs=1)
    assert swept.summary[["n_tasks", "share_right"]].to_numpy().tolist() == [[2, 1], [12, 1]]
    assert swept.power[["against", "power", "harm"]].to_numpy().tolist() == [
        ["chance", 0, 0],
        ["chance", 1, 0],
    ]


def test_guesses_need_no_out_of_domain_set():
    study = describe_study(PREDICT | {"workers": 6}, data=with_mistakes() | {"ood": None})
    assert crowdclean.sweep(study, seeds=1, jobs=1).power["power"].tolist() == [1]

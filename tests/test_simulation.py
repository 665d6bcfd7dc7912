import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import SettingsError
from crowdclean.explainers.methods import EXPLAINERS
from tests.support.studies import RELEVANT, arrive, describe_study, make_posts, send, start

GOLD = [{"name": "topic", "keep": "relevant.txt"}]
MIXED = [
    {"name": "paper"},
    {"name": "random", "pick": "random", "control": "random-vetoes"},
    {"name": "ours", "pick": "fresh", "effect": "focus", "aggregate": "dawid-skene", "workers": 3},
]
NOISY = {"error": 0.1, "spammers": 0.2, "dropouts": 0.2, "skill_spread": 0.5, "misjudged": 0.05}


def simulate(arm=None, **sections):
    return crowdclean.simulate(describe_study(arm, **sections), jobs=1)


def accuracy(results, split="ood"):
    return (
        results.curves.query("split == @split and metric == 'accuracy'")
        .groupby("round")["mean"]
        .mean()
        .tolist()
    )


def assert_same(first, second, tables=("curves", "models", "votes", "scores")):
    for name in tables:
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)


@pytest.mark.parametrize("kind", ["logistic", "svm", "naive-bayes", "forest"])
def test_a_careful_crowd_reaches_the_gold_standard(kind):
    results = simulate({"branches": [1, 1, 1]}, model={"kind": kind}, gold=GOLD)
    assert accuracy(results)[0] < 0.1
    assert (
        accuracy(results)[-1]
        == results.gold.query("split == 'ood' and metric == 'accuracy'")["value"].item()
        == 1
    )


@pytest.mark.parametrize("explainer", EXPLAINERS)
@pytest.mark.parametrize("pick", ["submodular", "fresh"])
def test_every_explainer_is_an_arm(explainer, pick):
    model = {"kind": "forest", "params": {"n_estimators": 5}} if explainer == "tree-path" else {}
    models = simulate(
        {"explainer": explainer, "pick": pick, "branches": [1, 1]}, model=model
    ).models
    assert models["n_vetoed"].iloc[-1] >= 2


def test_the_tree_has_the_shape_of_its_branches():
    results = simulate({"branches": [3, 2], "workers": 2})
    assert results.models.groupby("round").size().tolist() == [1, 3, 6]
    assert results.models.set_index("model").loc["crowd/3.2", "parent"] == "crowd/3"
    assert results.votes["worker"].nunique() == 18


def test_replacing_the_out_of_domain_set_changes_no_task_vote_or_model():
    other = make_posts(50, 8).assign(text=lambda frame: frame["text"] + " entirely novel words")
    first, second = (simulate(MIXED, simulate=NOISY, data=data) for data in ({}, {"ood": other}))
    assert_same(first, second, ["models", "votes", "tasks"])
    assert first.scores.query("split == 'test'").equals(second.scores.query("split == 'test'"))
    assert first.weights("ours/2.1").equals(second.weights("ours/2.1"))
    assert accuracy(first) != accuracy(second)


def test_a_simulation_never_touches_the_live_study(sqlite_store):
    live = start(sqlite_store)
    send(live, arrive(live))
    before = crowdclean.open_results("tiny", db=sqlite_store.url).votes
    names = [
        crowdclean.simulate(describe_study(), db=sqlite_store.url, jobs=1).name for _ in range(2)
    ]
    assert names == ["tiny.simulated", "tiny.simulated-2"]
    assert crowdclean.open_results("tiny", db=sqlite_store.url).votes.equals(before)


def test_the_random_control_vetoes_as_many_words_but_other_ones():
    results = simulate(
        [
            {"name": "real", "branches": [3]},
            {"name": "control", "branches": [3], "control": "random-vetoes"},
        ]
    )
    assert results.models.query("round == 1")["n_vetoed"].nunique() == 1
    vetoed = {
        name: set(results.weights(name).query("source == 'vetoed'")["feature"])
        for name in ("real/1", "control/1", "control/2", "control/3")
    }
    assert not vetoed["real/1"] & set(RELEVANT)
    assert len(set(map(frozenset, vetoed.values()))) > 1


@pytest.mark.parametrize(
    ("crowd", "low", "high"),
    [
        ({"error": 0.2}, 0.15, 0.25),
        ({"spammers": 1.0}, 0.43, 0.57),
        ({"misjudged": 1.0}, 0.85, 0.95),
    ],
)
def test_simulated_workers_err_as_often_as_they_are_told(crowd, low, high):
    votes = simulate({"branches": [1], "workers": 40, "words": 9}, simulate=crowd).votes
    assert low < (votes["feature"].isin(RELEVANT) != (votes["vote"] == "keep")).mean() < high


def test_dropouts_and_caught_spammers_are_replaced():
    results = simulate(
        {"branches": [12]},
        simulate={"dropouts": 0.4, "spammers": 0.4},
        crowd={"attention_checks": 2},
    )
    states = results.tasks["state"].value_counts()
    assert states["accepted"] == 12
    assert min(states["expired"], states["failed check"]) > 0


def test_without_a_word_list_a_simulation_says_that_it_is_a_rehearsal():
    assert "rehearses the design" in str(simulate(simulate={"relevant": None}).answer)


def test_a_sweep_shows_what_noise_costs_and_what_can_be_detected():
    arms = [{"name": "real", "branches": [5, 1]}, {"name": "single", "branches": [1, 1]}]
    swept = crowdclean.sweep(describe_study(arms), {"error": [0.0, 1.0]}, seeds=2, jobs=1)
    assert swept.summary.query("arm == 'real' and round == 2")[
        ["error", "n_tasks", "accuracy"]
    ].to_numpy().tolist() == [[0, 10, 1], [1, 10, 0]]
    assert swept.power.query("arm == 'real' and against == 'uncleaned'")["power"].tolist() == [1, 0]
    assert swept.power.query("arm == 'single'")["power"].isna().all()
    with pytest.raises(SettingsError, match="cannot vary 'kind'"):
        crowdclean.sweep(describe_study(), {"kind": ["svm"]}, jobs=1)


def test_a_crowd_removes_the_planted_leak_from_a_table():
    results = crowdclean.simulate("leaky-tumours", jobs=1)
    assert accuracy(results)[0] < 0.7 < 0.85 < accuracy(results)[-1]
    assert "file number" in set(results.weights().query("source == 'vetoed'")["feature"])
    assert "Permutation importance" in results.report("report.html").read_text(encoding="utf-8")


def test_simulated_workers_trust_the_model_with_sensible_reasons():
    gold = [
        {
            "name": "other posts",
            "train": make_posts(20, 5).assign(
                text=lambda f: f["text"].str.replace(
                    "alpha|omega|monday|friday|north|south", "", regex=True
                )
            ),
        }
    ]
    results = simulate(
        {"task": "trust", "compare": ["uncleaned", "other posts"], "branches": [2], "workers": 3},
        gold=gold,
    )
    assert results.trust[["better", "n", "share_right"]].to_numpy().tolist() == [
        ["other posts", 6, 1]
    ]
    assert "100% in “crowd”" in results.report("report.html").read_text(encoding="utf-8")
    assert (results.export("out") / "trust.csv").exists()

import pandas as pd
import pytest

import crowdclean
from crowdclean.core.errors import SettingsError, StudyError
from crowdclean.explainers.methods import EXPLAINERS
from tests.support.simulations import GOLD, MIXED, NOISY, simulate
from tests.support.studies import RELEVANT, arrive, describe_study, make_posts, send, start

OOD_ACCURACY = "split == 'ood' and metric == 'accuracy'"


def list_accuracies(results):
    """Return each round's accuracy out of domain, averaged over the arms."""
    curves = results.curves.query(OOD_ACCURACY)
    return curves.groupby("round")["mean"].mean().tolist()


def find_vetoed(weights):
    return frozenset(weights.query("source == 'vetoed'")["feature"])


def read_report(results):
    return results.report("report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("kind", ["logistic", "svm", "naive-bayes", "forest"])
def test_a_careful_crowd_reaches_the_gold_standard(kind):
    results = simulate({"branches": [1, 1, 1]}, model={"kind": kind}, gold=GOLD)
    accuracies = list_accuracies(results)
    assert accuracies[0] < 0.1
    assert accuracies[-1] == 1
    assert results.gold.query(OOD_ACCURACY)["value"].item() == 1


@pytest.mark.parametrize("explainer", EXPLAINERS)
@pytest.mark.parametrize("pick", ["submodular", "fresh"])
def test_every_explainer_is_an_arm(explainer, pick):
    model = {}
    if explainer == "tree-path":
        model = {"kind": "forest", "params": {"n_estimators": 5}}
    results = simulate({"explainer": explainer, "pick": pick, "branches": [1, 1]}, model=model)
    assert results.models["n_vetoed"].iloc[-1] >= 2


def test_the_tree_has_the_shape_of_its_branches():
    results = simulate({"branches": [3, 2], "workers": 2})
    assert results.models.groupby("round").size().tolist() == [1, 3, 6]
    assert results.models.set_index("model").loc["crowd/3.2", "parent"] == "crowd/3"
    assert results.votes["worker"].nunique() == 18


def test_progress_counts_the_arms_models_and_the_trained_gold_standards():
    study = describe_study({"branches": [2]}, gold=[*GOLD, {"name": "paper", "accuracy": 0.69}])
    calls = []
    crowdclean.simulate(study, jobs=1, on_progress=lambda *counts: calls.append(counts))
    assert calls == [(1, 4), (2, 4), (3, 4), (4, 4)]


def test_replacing_the_out_of_domain_set_changes_no_task_vote_or_model():
    other = make_posts(50, 8)
    other["text"] += " entirely novel words"
    first = simulate(MIXED, simulate=NOISY)
    second = simulate(MIXED, simulate=NOISY, data={"ood": other})

    for name in ("models", "votes", "tasks"):
        pd.testing.assert_frame_equal(getattr(first, name), getattr(second, name), check_exact=True)
    assert first.scores.query("split == 'test'").equals(second.scores.query("split == 'test'"))
    assert first.weights("ours/2.1").equals(second.weights("ours/2.1"))
    assert list_accuracies(first) != list_accuracies(second)


def test_a_simulation_never_touches_the_live_study(sqlite_store):
    live = start(sqlite_store)
    send(live, arrive(live))
    live_votes = crowdclean.open_results("tiny", db=sqlite_store.url).votes

    first = crowdclean.simulate(describe_study(), db=sqlite_store.url, jobs=1)
    second = crowdclean.simulate(describe_study(), db=sqlite_store.url, jobs=1)
    assert first.name == "tiny.simulated"
    assert second.name == "tiny.simulated-2"
    assert crowdclean.open_results("tiny", db=sqlite_store.url).votes.equals(live_votes)


def test_the_random_control_vetoes_as_many_words_but_other_ones():
    real = {"name": "real", "branches": [3]}
    control = {"name": "control", "branches": [3], "control": "random-vetoes"}
    results = simulate([real, control])
    assert results.models.query("round == 1")["n_vetoed"].nunique() == 1

    really_vetoed = find_vetoed(results.weights("real/1"))
    randomly_vetoed = {find_vetoed(results.weights(f"control/{path}")) for path in (1, 2, 3)}
    assert really_vetoed.isdisjoint(RELEVANT)
    assert randomly_vetoed != {really_vetoed}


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
    is_wrong = votes["feature"].isin(RELEVANT) != (votes["vote"] == "keep")
    assert low < is_wrong.mean() < high


def test_dropouts_and_caught_spammers_are_replaced():
    results = simulate(
        {"branches": [12]},
        simulate={"dropouts": 0.4, "spammers": 0.4},
        crowd={"attention_checks": 2},
    )
    n_tasks = results.tasks["state"].value_counts()
    assert n_tasks["accepted"] == 12
    assert n_tasks["expired"] > 0
    assert n_tasks["failed check"] > 0


def test_a_crowd_that_never_passes_the_checks_ends_the_run(monkeypatch):
    monkeypatch.setattr("crowdclean.simulation.run._MAX_FAILURES", 5)
    with pytest.raises(SettingsError, match="No simulated worker passes the checks"):
        simulate(simulate={"spammers": 1.0}, crowd={"min_seconds": 300})


def test_a_run_that_stands_still_ends(monkeypatch):
    monkeypatch.setattr("crowdclean.runner.move_on", lambda study, number: False)
    with pytest.raises(StudyError, match="no further model"):
        simulate(crowd={"together": True})


def test_without_a_word_list_a_simulation_says_that_it_is_a_rehearsal():
    results = simulate(simulate={"relevant": None})
    assert "rehearses the design" in str(results.answer)


def test_a_crowd_removes_the_planted_leak_from_a_table():
    results = crowdclean.simulate("leaky-tumours", jobs=1)
    accuracies = list_accuracies(results)
    assert accuracies[0] < 0.7
    assert accuracies[-1] > 0.85
    assert "file number" in find_vetoed(results.weights())
    assert "Permutation importance" in read_report(results)


def test_simulated_workers_trust_the_model_with_sensible_explanations():
    posts = make_posts(30, 5)  # With the size and labels of a held-out file, it is a copy of that.
    shortcuts = "alpha|omega|monday|friday|north|south"
    posts["text"] = posts["text"].str.replace(shortcuts, "", regex=True)
    arm = {"task": "trust", "compare": ["uncleaned", "other posts"], "branches": [2], "workers": 3}
    results = simulate(arm, gold=[{"name": "other posts", "train": posts}])

    choices = results.trust[["better", "n", "share_right"]]
    assert choices.to_numpy().tolist() == [["other posts", 6, 1]]
    assert "chose the better model was 100%" in read_report(results)
    assert (results.export("out") / "trust.csv").exists()

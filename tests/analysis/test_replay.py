from dataclasses import replace

import pandas as pd
import pytest

from crowdclean import runner
from crowdclean.analysis.replay import change_arms, replay
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.start import restore_study
from crowdclean.settings import Arm
from crowdclean.study.prepared import PreparedStudy
from tests.support.hand_built import OOD_LABELS, HandBuilt
from tests.support.studies import arrive, send, start, train_all


def replay_with(study, **changes):
    prepared = PreparedStudy(restore_study(study)).with_settings(change_arms(study, changes))
    return replay(Snapshot(study), prepared, InlineExecutor())


def test_replaying_the_votes_gives_the_curves_exactly(simulated):
    again = simulated.replay(jobs=1)
    pd.testing.assert_frame_equal(again.curves, simulated.curves, check_exact=True)
    assert again.snapshot.tags == ["simulated"]


def test_a_live_study_replays_exactly_whenever_its_models_were_trained(sqlite_store):
    study = start(sqlite_store, {"branches": [4], "workers": 2, "aggregate": "dawid-skene"})
    for number in range(8):
        assignment = arrive(study)
        shown = runner.read_content(study, assignment.task.model_id).features
        step = number % 3 + 1
        send(study, assignment, shown[::step])
        train_all(study)
    assert replay_with(study).decisions == Snapshot(study).decisions


def test_a_replay_trains_from_the_votes_and_leaves_the_database_alone(example):
    again = replay_with(example.study)
    model = example.find_model("crowd/1.2")
    assert again.decisions[model.id].vetoed == ["alpha", "moon", "north", "omega"]
    # Really trained, the uncleaned model falls for every misleading shortcut.
    assert again.scores[example.uncleaned.id]["ood"]["accuracy"] == 0
    assert Snapshot(example.study).scores == example.scores


def test_reliability_learnt_from_the_whole_arm_settles_a_majoritys_tie(sqlite_store):
    built = HandBuilt(sqlite_store, {"branches": [5], "workers": 2})
    built.train("crowd/0", OOD_LABELS)
    built.veto("crowd/1", ["moon", "puck"])  # Everyone else vetoes the other two words.
    for path in (1, 2, 2, 3, 3, 4, 4, 5, 5):
        built.veto(f"crowd/{path}", ["alpha", "omega"])
    built.train("crowd/1", OOD_LABELS)
    by_majority = built.take_snapshot()
    tied = by_majority.find_model("crowd/1")
    assert by_majority.decisions[tied.id].vetoed == []

    again = replay_with(built.study, aggregate="dawid-skene")
    assert again.reanalysis == "aggregate = 'dawid-skene'"
    assert again.decisions[tied.id].vetoed == ["alpha", "omega"]


def test_another_effect_is_labelled_as_a_reanalysis(simulated):
    again = simulated.replay(jobs=1, effect="focus")
    assert "re-analysis of stored votes with effect = 'focus'" in str(again.answer)
    exported = pd.read_csv(again.export("out") / "curves.csv")
    assert set(exported["origin"]) == {"simulated, re-analysis"}
    before = simulated.curves.query("arm == 'paper'")
    assert not again.curves.query("arm == 'paper'").equals(before)


def test_a_change_applies_to_every_arm(example):
    settings = change_arms(example.study, {"effect": "focus"})
    assert [arm.effect for arm in settings.arm] == ["focus", "focus"]


def test_changing_the_effect_to_remove_drops_the_embeddings(example):
    arm = Arm(name="crowd", effect="focus", embeddings="a-folder")
    study = replace(example.study, settings=example.settings.model_copy(update={"arm": (arm,)}))
    (changed,) = change_arms(study, {"effect": "remove"}).arm
    assert (changed.effect, changed.embeddings) == ("remove", None)


def test_what_workers_were_shown_cannot_be_changed(example):
    with pytest.raises(SettingsError, match="no setting that a replay can change 'explainer'"):
        change_arms(example.study, {"explainer": "greedy"})


@pytest.mark.parametrize("effect", ["remove", "focus"])
def test_another_effect_leaves_the_workers_answers_as_they_were(simulated, effect):
    again = simulated.replay(jobs=1, effect=effect)
    assert [arm.marks for arm in again.snapshot.settings.arm] == ["veto", "both"]
    assert again.snapshot.reanalysis == f"effect = {effect!r}"
    assert "kept" in set(again.weights("paper")["source"])
    assert "endorsed" in set(again.weights("ours")["source"])
    with pytest.raises(SettingsError, match="'marks'"):
        simulated.replay(marks="both")

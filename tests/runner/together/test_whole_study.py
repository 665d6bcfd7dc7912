"""Studies in which everyone works at once, with real models."""

import pytest

import crowdclean
from crowdclean import runner
from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.report.results import Results
from crowdclean.runner.start import start_study
from tests.support.simulations import assert_same, simulate
from tests.support.studies import (
    RELEVANT,
    arrive,
    describe_study,
    send,
    train_all,
    write_study,
)
from tests.support.together import ask, save

QUICK = {"explainer": "contributions"}
TOGETHER = {"together": True}


def list_vetoed(study):
    """Return the features that each round's model lacks, from round 1."""
    with study.read() as transaction:
        ids = [model.id for model in transaction.models.find() if model.round]
        decisions = transaction.models.read_decisions(ids)
    return [set(decisions[model_id].vetoed) for model_id in ids]


def test_a_prank_is_removed_and_restored_without_losing_later_rounds(sqlite_store, clock):
    crowd = TOGETHER | {"round_minutes": 5}
    file = write_study({"branches": [1, 1], "words": 8, **QUICK}, crowd=crowd)
    study = start_study(sqlite_store, crowdclean.load_study(file))
    train_all(study)
    prankster, student = arrive(study), arrive(study)
    shown = runner.read_content(study, prankster.task.model_id).features
    topic_words = set(shown).intersection(RELEVANT)
    send(study, prankster, vetoes=sorted(topic_words))
    runner.move_on(study, 1)
    train_all(study)
    student = ask(study, student)
    word = runner.read_content(study, student.task.model_id).features[0]
    save(study, student, veto=[word])
    clock.pass_minutes(5)
    runner.watch_timer(study)
    train_all(study)
    assert topic_words
    assert list_vetoed(study) == [topic_words, topic_words | {word}]

    cost = runner.exclude_worker(study, prankster.worker.name)
    assert (cost.n_tasks_after, cost.retrained_models) == (1, ("crowd/1", "crowd/1.1"))
    replayed_early = Results(Snapshot(study)).replay(jobs=1)
    train_all(study)
    assert list_vetoed(study) == [set(), {word}]

    results = Results(Snapshot(study))
    assert_same(results, replayed_early, ["scores"])
    results.export("package")
    assert_same(results, crowdclean.replay("package", jobs=1), ["scores", "curves"])
    caveats = " ".join(list_caveats(results.snapshot))
    assert "unfinished when their round ended: 1 of 1" in caveats
    assert "team gave no usable work: 1 of 2" in caveats
    assert "left a trace: 1" in caveats
    assert "the same answer" not in caveats
    methods = results.methods()
    assert "0 in round 1 and 1 in round 2." in methods
    assert "A 5-minute timer ended 1 round and we ended 1 round by hand." in methods

    runner.restore_worker(study, prankster.worker.name)
    assert list_vetoed(study) == [topic_words, topic_words | {word}]
    assert runner.describe_round(study).is_finished


def test_the_same_simulated_people_do_every_round():
    arms = [
        {"name": "a", "branches": [1, 2], "workers": 2, **QUICK},
        {"name": "b", "branches": [1, 1], "workers": 2, "aggregate": "dawid-skene", **QUICK},
    ]
    results = simulate(arms, crowd=TOGETHER, simulate={"dropouts": 0.3})
    n_used = results.tasks.groupby("worker")["used"].sum()
    assert len(n_used) == 8
    assert set(n_used) == {0, 2}
    assert results.snapshot.settings.count_tasks("b", 2) == 8
    assert_same(results, results.replay(jobs=1))


@pytest.mark.parametrize(
    ("arm", "crowd", "sections", "message"),
    [
        ({}, {"together": False, "round_minutes": 5}, {}, "needs together = true"),
        ({}, {"tasks": 3}, {}, "Remove crowd.tasks"),
        ({}, {"same_arm": False}, {}, "Remove crowd.same_arm"),
        ({}, {"wait_minutes": 3}, {}, "Remove crowd.wait_minutes"),
        ({}, {}, {"recruitment": {"platform": "prolific"}}, "would wait unpaid"),
        ({"task": "rate", "branches": [1]}, {}, {}, "rounds of cleaning"),
        ([{}, {"name": "b", "branches": [1]}], {}, {}, "the same length"),
        ([{}, {"name": "b", "workers": 2}], {}, {}, "the same workers"),
    ],
)
def test_keys_that_cannot_hold_are_refused(arm, crowd, sections, message):
    with pytest.raises(SettingsError, match=message):
        crowdclean.load_study(describe_study(arm, crowd=TOGETHER | crowd, **sections))

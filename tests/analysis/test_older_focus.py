from dataclasses import replace

import pytest

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.values import FOCUS_VERSION
from crowdclean.report.results import Results

WHY = "began under an earlier version of focus"


@pytest.fixture
def older(simulated):
    """The simulated study, as if it had begun before versions of `focus` were recorded."""
    return Results(Snapshot(replace(simulated.snapshot.study, versions={})))


def test_a_new_study_records_its_version_and_needs_no_warning(simulated, caplog):
    results = Results(simulated.snapshot)
    results.pipeline("ours")
    assert results.snapshot.study.versions["focus"] == FOCUS_VERSION
    assert WHY not in str(results.answer) + caplog.text


def test_only_models_that_focus_has_weighed_bring_the_warning(older, caplog):
    for name in ("paper", "paper/1", "uncleaned", "ours/0", "topic"):
        older.pipeline(name)
    assert WHY not in caplog.text
    older.pipeline("ours/1")
    older.weights("ours")
    assert caplog.text.count(WHY) == 1


def test_a_replay_without_focus_does_not_depend_on_its_version(older):
    again = older.replay(jobs=1, effect="remove")
    assert again.snapshot.reanalysis == "effect = 'remove'"
    assert WHY not in str(again.answer)


def test_an_older_study_that_never_used_focus_is_not_affected(example):
    results = Results(Snapshot(replace(example.study, versions={})))
    assert WHY not in str(results.answer)
    assert results.replay(jobs=1).snapshot.tags == []
    assert results.replay(jobs=1, effect="focus").snapshot.reanalysis == "effect = 'focus'"

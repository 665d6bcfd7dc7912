import pytest

import crowdclean
from crowdclean.storage import Store
from tests.support.hand_built import build_example
from tests.support.studies import Clock, describe_study


@pytest.fixture
def study():
    with Store("crowdclean.db", clock=Clock()) as store:
        yield build_example(store).study


def list_excluded():
    workers = crowdclean.open_results("tiny").workers
    return workers.dropna(subset="exclusion")["worker"].tolist()


def test_a_script_excludes_and_restores_without_a_question(run, study):
    printed = run("exclude", "tiny", "w0001")
    assert printed.startswith("w0001 is excluded. Models taken out of the curves: 3.")
    assert "crowdclean restore tiny w0001" in printed
    assert "excluded already" in run("exclude", "tiny", "w0001")
    assert "Tasks in use: 4 before, 7 after." in run("restore", "tiny", "w0001")
    assert "nothing to undo" in run("restore", "tiny", "w0001")
    assert list_excluded() == []


def test_a_terminal_is_shown_both_costs_and_asked_first(run, study):
    question = run("exclude", "tiny", "w0001", typed="n\n")
    regrowing, without = question.split("With --no-regrow instead:")
    assert "People needed again: 3." in regrowing
    assert "People needed again: 0." in without
    assert list_excluded() == []

    run("exclude", "tiny", "w0001", typed="y\n")
    assert "Restore w0001?" in run("restore", "tiny", "w0001", typed="\n")
    assert list_excluded() == ["w0001"]
    run("restore", "tiny", "w0001", "--yes", typed="")
    assert list_excluded() == []


def test_a_dry_run_changes_nothing(run, study):
    assert "Tasks in use: 7 before, 4 after." in run("exclude", "tiny", "w0001", "--dry-run")
    assert list_excluded() == []


def test_a_simulated_study_is_retrained_at_once(run):
    arm = {"branches": [3, 1], "workers": 2, "aggregate": "dawid-skene"}
    given = describe_study(arm | {"explainer": "contributions"}, simulate={"error": 0.2})
    before = crowdclean.simulate(given, db="crowdclean.db", jobs=1)
    assert "Models to retrain from stored votes: 4." in run("exclude", "tiny", "w0001")

    after = crowdclean.open_results("tiny")
    assert after.models["state"].value_counts().to_dict() == {"grown": 5, "discarded": 2}
    assert after.replay(jobs=1).snapshot.decisions == after.snapshot.decisions
    run("restore", "tiny", "w0001")
    assert crowdclean.open_results("tiny").scores.equals(before.scores)

from pathlib import Path

import pytest

import crowdclean
from tests.support.studies import describe_study


@pytest.fixture(autouse=True)
def simulated_study():
    crowdclean.simulate(describe_study({"branches": [2]}), db="crowdclean.db", jobs=1)


def test_the_report_goes_to_a_file_or_into_a_folder(run):
    for out, file in [("a.html", Path("a.html")), ("new", Path("new/report.html"))]:
        assert run("report", "tiny", "--out", out).endswith(f"Report: {file}\n")
        assert file.is_file()


def test_the_key_is_exported_only_on_request(run):
    assert run("export", "tiny") == "Tables of tiny (simulated): results\n"
    assert not Path("results/key.csv").exists()
    run("export", "tiny", "--key")
    assert Path("results/key.csv").exists()


def test_the_chart_shows_the_chosen_metric(run):
    run("chart", "tiny", "--metric", "auc")
    assert "AUC: tiny (simulated)" in Path("curves.svg").read_text(encoding="utf-8")


def test_a_replay_with_another_effect_says_that_it_is_a_reanalysis(run):
    printed = run("replay", "tiny", "--effect", "focus", "--jobs", 1)
    assert printed.startswith("tiny (simulated, re-analysis)\n")

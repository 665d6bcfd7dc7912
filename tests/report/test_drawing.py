import subprocess
import sys
from pathlib import Path

import pytest

import crowdclean
from crowdclean.cli.outcome import write_outcome
from crowdclean.report.drawing import ChartError, DrawingProcess, get_drawing_process
from tests.support.researcher import researcher
from tests.support.studies import start, write_study

POINT = {"mark": "point"}
FAULTS = {
    "abort": "import os; os.abort()",
    "import": "raise ImportError('libgone.so is missing')",
    "hang": "import time; time.sleep(600)",
}


@pytest.fixture
def break_library(tmp_path, monkeypatch):
    """A function that puts a faulty chart library before the real one."""

    def break_library(fault):
        (tmp_path / "vl_convert.py").write_text(FAULTS[fault])
        monkeypatch.syspath_prepend(tmp_path)
        get_drawing_process().stop()

    yield break_library
    get_drawing_process().stop()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_a_simulation_survives_a_limit_on_address_space():
    command = 'ulimit -v 6000000; exec "$0" -m crowdclean simulate "$1" --jobs 1'
    run = subprocess.run(
        ["sh", "-c", command, sys.executable, write_study()], capture_output=True, text=True
    )

    assert run.returncode == 0, run.stderr
    assert Path("results/curves.csv").exists()
    assert "comparisons" in Path("results/report.html").read_text(encoding="utf-8")
    assert len(crowdclean.open_results("tiny").votes) > 0
    assert Path("results/curves.svg").exists() != ("curves.svg is missing" in run.stderr)
    assert "stack trace" not in run.stderr


@pytest.mark.parametrize(("fault", "reason"), [("abort", "crashed"), ("import", "libgone.so")])
def test_only_the_charts_are_lost_and_the_user_is_told(
    results, break_library, caplog, capsys, fault, reason
):
    folder = Path("out")
    folder.mkdir()
    (folder / "curves.svg").write_text("an earlier run's")
    break_library(fault)

    write_outcome(results, folder)

    report = (folder / "report.html").read_text(encoding="utf-8")
    assert report.count("This chart is missing.") == 5
    assert "Share of predictions" in report
    assert (folder / "votes.csv").exists()
    assert not (folder / "curves.svg").exists()
    assert "lacks 5 of its 5 charts" in caplog.text
    assert "curves.svg is missing" in caplog.text
    assert reason in caplog.text
    assert "Tables: out" in capsys.readouterr().out


def test_the_dashboard_shows_its_tables_without_the_chart(sqlite_store, break_library):
    start(sqlite_store)
    break_library("abort")
    boss = researcher(sqlite_store)

    page = boss.get("/researcher/tiny/")
    assert page.status == 200
    assert "This chart is missing." in page.text
    assert "95% interval" in page.text
    assert "The chart library crashed" in boss.get("/researcher/tiny/chart.pdf").text


def test_a_library_that_hangs_is_given_up(break_library):
    break_library("hang")
    with pytest.raises(ChartError, match="hung"):
        DrawingProcess(time_limit_seconds=0.2).draw([POINT], "svg")


def test_drawing_goes_on_after_a_refusal_and_after_a_kill():
    drawing = get_drawing_process()
    with pytest.raises(crowdclean.CrowdcleanError, match="The chart library failed"):
        crowdclean.Chart({"mark": "no such mark"}).render("svg")
    assert drawing.draw([POINT], "svg")[0].startswith(b"<svg")

    process = drawing.start()
    process.kill()
    process.wait()
    assert drawing.draw([POINT], "svg")[0].startswith(b"<svg")


def test_the_process_ends_with_its_input_as_when_its_parent_dies():
    process = get_drawing_process().start()
    process.stdin.close()
    assert process.wait(timeout=30) == 0

from contextlib import nullcontext
from pathlib import Path

import pandas as pd

from crowdclean.cli import running, sweeping
from tests.support.studies import write_study


def test_the_demo_says_that_it_is_simulated_and_synthetic_and_shows_a_gain(run):
    printed = run("demo")
    assert "Simulated" in printed
    assert "synthetic" in printed

    curves = pd.read_csv("crowdclean-demo/curves.csv")
    accuracy = curves.query("split == 'ood' and metric == 'accuracy'")
    assert accuracy.query("round == 0")["mean"].max() < 0.6
    assert accuracy.query("round == 3")["mean"].min() > 0.8


def test_a_simulation_prints_a_row_for_each_round_and_gold_standard(run):
    study = write_study(gold=[{"name": "quoted", "accuracy": 0.4}])
    lines = [" ".join(line.split()) for line in run("simulate", study, "--jobs", 1).splitlines()]
    assert "arm round models test accuracy ood accuracy ood AUC ood called astro" in lines
    # The shortcuts are always right in domain and always wrong out of it, and classes are even.
    assert "crowd 0 1 100.0% 0.0% 0.000 50.0%" in lines
    assert "gold: quoted 40.0%" in lines
    assert "no crowd: threshold reset 100.0% 0.0% 0.000 50.0%" in lines
    assert lines[-1] == "Stored as: tiny.simulated"


def test_a_sweep_takes_numbers_and_bare_words(run):
    study = write_study({"branches": [2]})
    vary = ["--vary", "words=2", "--vary", "pick=fresh, random"]
    printed = run("sweep", study, *vary, "--seeds", 1, "--jobs", 1)
    assert "and of a clear loss (harm) (simulated)" in printed
    for name in ("runs", "summary", "power"):
        table = pd.read_csv(f"results/sweep_{name}.csv")
        assert set(table["words"]) == {2}
        assert set(table["pick"]) == {"fresh", "random"}


def test_a_key_without_values_is_refused(run):
    assert "--vary workers: it has no values" in run("sweep", "demo", "--vary", "workers")


def test_a_file_in_the_way_of_the_output_is_refused_before_the_run(run):
    Path("taken").touch()
    assert "a file is in the way" in run("simulate", "demo", "--out", "taken/results")
    assert not Path("crowdclean.db").exists()


def press_ctrl_c(n_done, n_total):
    raise KeyboardInterrupt


def test_a_stopped_sweep_says_so(run, monkeypatch):
    said = []
    monkeypatch.setattr(sweeping, "show_progress", lambda label: nullcontext(press_ctrl_c))
    monkeypatch.setattr(sweeping, "say", said.append)
    assert run("sweep", write_study({"branches": [1]}), "--jobs", 1) == "FAILED 130"
    assert "No tables were written" in said[0]
    assert not Path("results").exists()


def test_a_stopped_simulation_says_so_and_status_gives_the_way_on(run, monkeypatch):
    said = []
    monkeypatch.setattr(running, "show_progress", lambda label: nullcontext(press_ctrl_c))
    monkeypatch.setattr(running, "say", said.append)
    assert run("simulate", write_study(), "--jobs", 1) == "FAILED 130"
    assert "The same command starts a new run" in said[0]

    status = run("status", "tiny")
    assert "If this simulation was stopped, start a new one." in status
    assert "new people" not in status

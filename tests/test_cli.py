import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from benchmarks.servers import find_free_port
from crowdclean import check, load_study
from crowdclean.cli import main
from crowdclean.storage import Store
from tests.support.prolific import on_prolific
from tests.support.studies import arrive, describe_study, make_posts, send, start, write_study


@pytest.fixture
def run(monkeypatch, capsys):
    """Runs a command, and gives what it printed; or for a failure, its message."""

    def run(*arguments, stdin=""):
        monkeypatch.setattr(sys, "argv", ["crowdclean", *map(str, arguments)])
        monkeypatch.setattr(sys, "stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as ending:
            main()
        return capsys.readouterr().out if not ending.value.code else f"FAILED {ending.value.code}"

    return run


def test_help_and_the_web_server_load_no_heavy_library():
    code = "import sys, crowdclean.cli, crowdclean.web; print({'sklearn', 'pandas', 'scipy'} & set(sys.modules))"
    assert (
        subprocess.run(
            [sys.executable, "-c", code], capture_output=True, text=True, check=True
        ).stdout
        == "set()\n"
    )


def test_the_demo_says_that_it_is_simulated_and_synthetic_and_shows_a_gain(run):
    printed = run("demo")
    assert "Simulated" in printed and "synthetic" in printed
    curves = pd.read_csv("crowdclean-demo/curves.csv").query(
        "split == 'ood' and metric == 'accuracy'"
    )
    assert (
        curves.query("round == 0")["mean"].max()
        < 0.6
        < 0.8
        < curves.query("round == 3")["mean"].min()
    )


@pytest.mark.parametrize("command", ["check", "simulate", "serve"])
@pytest.mark.parametrize(
    ("sections", "words"),
    [
        ({"arm": {"worker": 2}}, "Did you mean 'workers'"),
        ({"model": {"params": {"C": "high"}}}, "Check [model]"),
    ],
)
def test_a_bad_study_gets_one_message_and_leaves_nothing_behind(run, command, sections, words):
    study, before = write_study(**sections), set(Path().iterdir())
    options = {
        "check": [],
        "simulate": ["--jobs", 1],
        "serve": ["--no-train", "--port", find_free_port()],
    }[command]
    message = run(command, study, *options)
    assert message.startswith("FAILED Error: ") and words in message and "\n" not in message
    assert set(Path().iterdir()) == before


def test_a_simulated_studys_model_is_taken_out_and_applied(run):
    run("simulate", write_study({"branches": [2, 1, 1]}), "--jobs", 1)
    Path("new.txt").write_text("alpha puck\n\nomega moon\n")
    assert pd.read_csv(io.StringIO(run("predict", "tiny", "new.txt")))[
        ["document", "predicted"]
    ].to_numpy().tolist() == [[1, "sport"], [3, "astro"]]
    assert ",astro," in run("predict", "tiny", "alpha monday puck " * 99, "--model", "uncleaned")
    assert "no such file" in run("predict", "tiny", "typo.csv")
    assert list(json.loads(run("explain", "tiny", "alpha puck", "--json"))["weights"]) == ["puck"]
    assert "points to sport" in run("explain", "tiny", "ood.csv", "--method", "contributions")
    run("model", "tiny", "--out", "model")
    assert "alpha" in Path("model/vetoed.txt").read_text().split()
    assert pickle.loads(Path("model/pipeline.pkl").read_bytes()).predict(["alpha puck"]) == [
        "sport"
    ]


def test_a_table_studys_model_is_applied_to_a_file(run):
    rows = pd.DataFrame(
        {"id": range(60), "size": [1.5, 9, None] * 20, "colour": ["red", "blue"] * 30}
    )
    rows.assign(Outcome=["yes", "no"] * 30).to_csv("rows.csv", index=False)
    assert "a table of columns, 2 classes from 'Outcome'" in run("init", "rows.csv")
    assert "like an id): id" in run("check", "study.toml")
    run("simulate", "study.toml", "--jobs", 1)
    assert (
        pd.read_csv(io.StringIO(run("predict", "rows", "rows.csv")))["predicted"].tolist()
        == ["yes", "no"] * 30
    )
    assert "colour is red" in run("explain", "rows", "rows.csv", "--method", "rules")


def test_a_live_study_is_managed_by_name(run):
    with Store("crowdclean.db") as store:
        study = start(store)
        send(study, arrive(study, "=p1"))
        arrive(study)
    assert "running: 1 of 4 tasks done, 1 under way" in run("status")
    assert [run(command, "tiny") for command in ("pause", "resume")] == [
        "tiny is paused.\n",
        "tiny is running.\n",
    ]
    assert "is free" in run("free", "tiny", "w0002")
    assert "is excluded" in run("exclude", "tiny", "=p1", "--reason", "a bot")
    assert "w0001,'=p1," in run("owed", "tiny")
    assert run("approve", "tiny", stdin="n\n").startswith("FAILED")
    assert "Approved: 1" in run("approve", "tiny", "--yes")
    assert run("links", "tiny") == "http://127.0.0.1:8000/join/tiny\n"
    run("close", "tiny")
    assert "closed: 0 of 4" in run("status", "tiny")


def test_publishing_shows_the_cost_and_needs_a_yes(run, platform):
    with Store("crowdclean.db") as store:
        start(store, recruitment=on_prolific())
    assert "4 people cost 8.00 with fees" in run("draft", "tiny")
    assert run("publish", "tiny", stdin="\n").startswith("FAILED")
    assert platform.study["status"] == "UNPUBLISHED"
    run("publish", "tiny", stdin="y\n")
    assert platform.study["status"] == "ACTIVE"


def test_init_proposes_the_columns_and_never_overwrites(run):
    posts = make_posts(30, 1).rename(columns={"text": 'The "post"', "label": "Group"})
    posts.assign(n=range(30), site=list("abc") * 10).to_csv("my posts.csv", sep=";", index=False)
    run("init", "my posts.csv")
    settings = load_study("study.toml").settings
    assert (settings.name, settings.data.text, settings.data.label) == (
        "my-posts",
        'The "post"',
        "Group",
    )
    assert json.loads(Path("crowdclean.schema.json").read_text(encoding="utf-8")) == json.loads(
        run("schema")
    )
    assert "exists already" in run("init", "my posts.csv")


def test_check_finds_each_flaw_and_prices_the_design():
    train = make_posts(40, 1)
    train["text"] = (
        "From: "
        + train["label"].map({"astro": "ann", "sport": "bob"})
        + "@example.org\n\n"
        + train["text"]
    )
    extra = pd.DataFrame(
        {"text": ["", "call 555-123-4567", train["text"][0]], "label": ["astro"] * 3}
    )
    data = {
        "train": pd.concat([train, extra]),
        "test": pd.concat([train[:1], make_posts(40, 2).query("label == 'astro'")]),
    }
    readiness = check(describe_study(data=data, recruitment={"reward": 1.5}))
    printed = " ".join(
        finding.text for findings in readiness.steps.values() for finding in findings
    )
    for words in (
        "empty documents: 1",
        "duplicate documents: 1",
        "conflicting labels: 1",
        "test: the classes are unbalanced",
        "left out of the scores: 1",
        "e-mail addresses: they are in 41",
        "phone numbers: they are in 1 ",
    ):
        assert words in " ".join(readiness.warnings)
    assert "signatures): ann, bob" in printed or "signatures): bob, ann" in printed
    assert "4 workers, 24 minutes at 6 each, and a cost of 6.00" in printed

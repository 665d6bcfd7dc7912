import csv
import json

import pandas as pd
import pytest

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.export import format_csv
from crowdclean.report.results import Results
from tests.support.studies import arrive, make_posts, send, start, train_all

FIRST_COLUMNS = {
    "curves": ["arm", "round", "split", "metric", "mean", "low", "high", "n"],
    "gold": ["name", "split", "metric", "value"],
    "models": ["arm", "round", "model", "parent", "n_vetoed"],
    "votes": ["arm", "round", "task", "worker", "feature", "vote"],
}
AWKWARD_LABELS = {"astro": "007", "sport": "<b>NA</b>"}


def read_rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def awkward_results(sqlite_store):
    """A live study whose names and answers look like numbers, markup and formulas."""
    data = {}
    for seed, split in enumerate(["train", "test", "ood"]):
        data[split] = make_posts(30, seed).replace({"label": AWKWARD_LABELS})
    arm = {"name": "=<i>arm</i>", "branches": [1]}
    study = start(sqlite_store, arm, data=data, survey=[{"question": "Comments?"}])
    assignment = arrive(study, "PID-SECRET")
    send(study, assignment)
    runner.answer_survey(study, assignment.worker.id, {"Comments?": "=1+1"})
    train_all(study)
    return Results(Snapshot(study))


def test_the_export_has_the_promised_tables_and_says_simulated(results):
    out = results.export("out")
    for name, columns in FIRST_COLUMNS.items():
        assert list(pd.read_csv(out / f"{name}.csv"))[: len(columns)] == columns

    dictionary = (out / "README.md").read_text(encoding="utf-8")
    for path in out.glob("*.csv"):
        origins = set() if path.name == "events.csv" else {"simulated"}  # Nobody stepped in.
        assert set(pd.read_csv(path)["origin"]) == origins
        assert f"`{path.name}`" in dictionary

    manifest = json.loads((out / "manifest.json").read_text(encoding="utf-8"))
    assert manifest["seed"] == 0
    assert len(manifest["data_sha256"]["ood"]) == 64
    assert manifest["simulated"] is True


def test_text_stays_text(awkward_results):
    out = awkward_results.export("out", free_text=True)
    assert read_rows(out / "workers.csv")[0]["survey: Comments?"] == "'=1+1"
    assert read_rows(out / "curves.csv")[0]["arm"] == "'=<i>arm</i>"
    assert read_rows(out / "curves.csv")[0]["origin"] == "live"
    labels = {row["label"] for row in read_rows(out / "predictions.csv")}
    assert labels == set(AWKWARD_LABELS.values())

    html = awkward_results.report("report.html").read_text(encoding="utf-8")
    assert "<i>" not in html
    assert "<b>NA" not in html


def test_participants_ids_stay_out_unless_asked_for(awkward_results):
    out = awkward_results.export("out")
    awkward_results.report(out / "report.html")
    for path in out.iterdir():
        assert "PID-SECRET" not in path.read_text(encoding="utf-8")

    awkward_results.export(out, key=True)
    assert read_rows(out / "key.csv")[0]["participant"] == "PID-SECRET"


def test_completion_codes_stay_out_of_the_manifest(sqlite_store):
    study = start(sqlite_store, recruitment={"codes": {"done": "PAYME"}})
    out = Results(Snapshot(study)).export("out")
    assert "PAYME" not in (out / "manifest.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["=1", "+a", "-1+1", "@sum", " =1", "\tx"])
def test_a_formula_gets_an_apostrophe(text):
    assert format_csv(pd.DataFrame({"cell": [text]})) == f"cell\n'{text}\n"


@pytest.mark.parametrize("value", ["-1.5", "+2", "a=b", -3])
def test_numbers_and_plain_text_are_left_alone(value):
    assert format_csv(pd.DataFrame({"cell": [value]})) == f"cell\n{value}\n"

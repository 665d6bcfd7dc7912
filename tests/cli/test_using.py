import io
import json
import pickle
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import crowdclean
from crowdclean.storage import Store
from tests.support.hand_built import build_marked_example
from tests.support.own_models import write_model
from tests.support.studies import Clock, describe_study, start, write_study

pytestmark = pytest.mark.usefixtures("plain_install")


@pytest.fixture
def text_study():
    crowdclean.simulate(write_study({"branches": [2, 1, 1]}), db="crowdclean.db", jobs=1)


def read_csv(printed):
    return pd.read_csv(io.StringIO(printed))


def test_a_studys_model_predicts_a_file_or_a_sentence(run, text_study):
    Path("new.txt").write_text("alpha puck\n\nomega moon\n")
    predictions = read_csv(run("predict", "tiny", "new.txt"))
    assert predictions["document"].tolist() == [1, 3]
    assert predictions["predicted"].tolist() == ["sport", "astro"]

    long_sentence = "alpha monday puck " * 99
    assert ",astro," in run("predict", "tiny", long_sentence, "--model", "uncleaned")
    assert "no such file" in run("predict", "tiny", "typo.csv")


def test_a_prediction_is_explained_as_a_table_or_as_json(run, text_study):
    assert "points to sport" in run("explain", "tiny", "ood.csv", "--method", "contributions")

    record = json.loads(run("explain", "tiny", "alpha puck", "--json"))
    assert list(record["weights"]) == ["puck"]
    assert record["study"] == "tiny (simulated)"
    assert " ".join(record) == (
        "label probability weights classes document conditions fidelity bias flipped changes "
        "label_after rule remark study"
    )


def test_the_default_among_several_arms_is_named_outside_the_results(run, caplog):
    arms = [{"name": name, "branches": [1]} for name in ("one", "the other")]
    crowdclean.simulate(describe_study(arms), db="crowdclean.db", jobs=1)
    for command in (["predict", "tiny", "puck"], ["explain", "tiny", "puck"], ["model", "tiny"]):
        caplog.clear()
        assert "first arm" not in run(*command)
        assert "first arm, “one”. For another, add for example: --model 'the other'" in caplog.text

    caplog.clear()
    assert ",sport," in run("predict", "tiny", "puck", "--model", "the other")
    assert "first arm" not in caplog.text


def test_a_studys_model_is_written_as_a_pipeline_and_word_lists(run, text_study):
    run("model", "tiny", "--out", "model")
    assert "alpha" in Path("model/vetoed.txt").read_text().split()
    assert "orbit" in Path("model/kept.txt").read_text().split()
    assert Path("model/card.md").read_text().startswith("# Model card: tiny (simulated)")
    pipeline = pickle.loads(Path("model/pipeline.pkl").read_bytes())
    assert pipeline.predict(["alpha puck"]) == ["sport"]


def test_an_own_pipeline_with_a_lambda_is_written_and_loads_without_its_module(run):
    more = "from sklearn.preprocessing import FunctionTransformer\ndef lower(t): return t.lower()"
    tidy = "FunctionTransformer(lambda texts: [lower(text) for text in texts])"
    model = write_model(f"make_pipeline({tidy}, CountVectorizer(), Own())", more=more)
    crowdclean.simulate(write_study({"branches": [1]}, model=model), db="crowdclean.db", jobs=1)
    Path("model.py").unlink()
    run("model", "tiny", "--out", "out")
    code = "import pickle; print(*pickle.load(open('out/pipeline.pkl', 'rb')).predict(['PUCK']))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "sport\n"


def test_a_word_that_focus_switches_off_is_not_written_as_vetoed(run):
    arm = {"branches": [1], "effect": "focus", "documents": 2}
    study = write_study(arm, model={"kind": "forest", "params": {"n_estimators": 3}})
    weights = crowdclean.simulate(study, db="crowdclean.db", jobs=1).weights()
    run("model", "tiny", "--out", "model")
    vetoed = sorted(weights.query("source == 'vetoed'")["feature"])
    assert Path("model/vetoed.txt").read_text().splitlines()[1:] == vetoed
    assert (weights["weight"] == 0).sum() > len(vetoed)


def test_a_study_without_votes_says_that_its_model_is_uncleaned(run, text_study, caplog):
    run("predict", "tiny", "alpha puck")
    assert not caplog.records

    with Store("crowdclean.db") as store:
        start(store)
    run("predict", "tiny", "alpha puck")
    assert "no model of “crowd” has been cleaned yet, so this is the uncleaned" in caplog.text


def test_only_endorsed_words_are_written_as_kept(run):
    with Store("crowdclean.db", clock=Clock()) as store:
        build_marked_example(store)
    run("model", "tiny", "--model", "three/1.1", "--out", "model")
    assert Path("model/kept.txt").read_text().splitlines()[1:] == ["puck"]
    assert Path("model/vetoed.txt").read_text().splitlines()[1:] == ["alpha", "north"]
    assert Path("model/unmarked.txt").read_text().splitlines()[1:] == ["moon", "omega", "the"]


def test_a_table_studys_model_is_applied_to_a_file(run):
    outcomes = ["yes", "no"] * 30
    columns = {
        "id": range(60),
        "size": [1.5, 9, None] * 20,
        "colour": ["red", "blue"] * 30,
        "Outcome": outcomes,
    }
    pd.DataFrame(columns).to_csv("rows.csv", index=False)
    assert "without 'id' (like an id), 2 classes from 'Outcome'" in run("init", "rows.csv")
    assert "looking like an id: id" in run("check", "study.toml")

    run("simulate", "study.toml", "--jobs", 1)

    assert read_csv(run("predict", "rows", "rows.csv"))["predicted"].tolist() == outcomes
    assert "colour is red" in run("explain", "rows", "rows.csv", "--method", "rules")

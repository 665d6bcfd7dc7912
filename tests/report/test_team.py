"""What analysts get of a study in which one team marked a list."""

import re
from pathlib import Path

import pandas as pd
import pytest

from crowdclean import load_study, open_results, replay, runner
from crowdclean.runner.start import start_study
from crowdclean.web import create_app
from tests.support.marking import TEAM, mark, start_list, undo
from tests.support.researcher import read, researcher
from tests.support.studies import RELEVANT, SHORTCUTS, make_posts, train_all, write_study
from tests.support.visitor import Visitor

ABOUT_CROWDS = re.compile(r"\bpaths?\b|\bpa(y|id)\b|\bowed\b|recruit|consent|consensus", re.I)
ALL_SHORTCUTS = sorted(SHORTCUTS["astro"] + SHORTCUTS["sport"])


@pytest.fixture
def study(sqlite_store):
    """Five steps, which leave the shortcuts vetoed and "puck" endorsed."""
    study = start_study(sqlite_store, load_study(write_study(TEAM)))
    train_all(study)
    mark(study, "Annabel", veto=SHORTCUTS["astro"])
    mark(study, "Boris", veto=["moon"])
    undo(study, 2, "Annabel")
    mark(study, "Mallory", veto=["rocket"])
    mark(study, "Boris", veto=SHORTCUTS["sport"], endorse=["puck"])
    runner.exclude_worker(study, "Mallory")
    train_all(study)
    return study


def open_list_results(study):
    return open_results(study.name, db=study.store.url)


def test_the_result_is_about_the_latest_model_and_says_that_scores_were_seen(study):
    results = open_list_results(study)
    assert results.answer.headline == (
        "Out of domain, accuracy went from 0.0% to 100.0% in 5 steps: "
        "a clear gain on these documents."
    )
    assert "no longer fully held out" in results.answer.caveats[0]
    assert set(results.comparisons["round"]) == {5}
    weights = results.weights()
    assert weights.equals(results.weights("team/5"))
    assert sorted(weights.query("weight == 0")["feature"]) == ALL_SHORTCUTS

    html = results.report("report.html").read_text(encoding="utf-8")
    prose = re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL)
    assert "Undid step 2" in prose
    for text in (prose, results.methods(), *results.latex().values()):
        assert ABOUT_CROWDS.findall(text) == []


def test_without_an_ood_set_a_drop_in_domain_is_no_verdict(sqlite_store):
    study = start_list(sqlite_store, data={"ood": None})
    mark(study, veto=[*ALL_SHORTCUTS, "moon", "puck", "rink", "orbit"])
    answer = open_list_results(study).answer
    assert "no verdict" in answer.headline
    assert not re.search("clear|gain|loss", answer.headline)


def test_a_loss_is_said_plainly_with_the_baseline_that_does_better(sqlite_store):
    study = start_list(sqlite_store, data={"ood": make_posts(30, 3)})
    mark(study, veto=[*ALL_SHORTCUTS, *RELEVANT])
    answer = open_list_results(study).answer
    assert "a clear loss" in answer.headline
    assert answer.verdicts == "The model stays clearly below “threshold reset”."


def test_a_model_that_lacks_the_last_step_says_so(study, caplog):
    mark(study, veto=["the"], train=False)
    results = open_list_results(study)
    assert "the" not in set(results.weights().query("weight == 0")["feature"])
    assert "Step 6 has no trained model yet" in caplog.text
    assert "Step 6 has no trained model yet" in str(results.answer)


def test_an_export_has_every_mark_and_no_name_and_replays_exactly(study):
    folder = open_list_results(study).export("export")
    votes = pd.read_csv(folder / "votes.csv")
    assert len(votes) == 10
    latest = votes[votes["used"]].groupby("feature")["vote"].last()
    marks = pd.read_csv(folder / "marks.csv").set_index("feature")["mark"]
    assert latest[latest != "keep"].to_dict() == marks.to_dict()
    assert marks.to_dict() == dict.fromkeys(ALL_SHORTCUTS, "veto") | {"puck": "endorse"}
    for file in Path(folder).iterdir():
        assert "Annabel" not in file.read_text(encoding="utf-8")

    replayed = replay(folder, jobs=1)
    assert replayed.compare_with(folder).differing == ()
    assert replayed.replay(effect="remove", jobs=1).snapshot.tags == ["re-analysis"]


def test_the_dashboard_shows_a_list_and_workers_cannot_join_it(study):
    mark(study, "Boris", take_back=["alpha"], train=False)
    boss = researcher(study.store)
    expected = {
        "": "5 steps in use, 3 in the team",
        "tiny/": "/list/tiny/?token=",
        "tiny/models": "Took back alpha. (waits to be trained)",
        "tiny/models?model=team/0": "Top words",
        "tiny/models?model=team/3": "w0001: Undid step 2.",
        "tiny/models?model=team/4": "excluded",
        "tiny/words": "Vetoed (5)",
        "tiny/words?word=moon": "took back",
        "tiny/workers": "Team",
        "tiny/workers/w0002": "Boris",
        "tiny/workers/w0002/exclude": "Models to retrain",
        "tiny/history": "excluded",
        "tiny/state/closed": "will take no marks",
    }
    for page, words in expected.items():
        text = read(boss, page)
        assert words in text
        assert ABOUT_CROWDS.findall(text) == []
    assert Visitor(create_app(study.store)).get("/join/tiny").status == 404

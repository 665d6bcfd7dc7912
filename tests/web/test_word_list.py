import html
import pickle
import re
from pathlib import Path

import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.report.results import Results
from crowdclean.runner.chain import read_chain
from crowdclean.web import create_app
from crowdclean.web.list_access import make_list_token
from tests.support.listing import AS_SCRIPT, Member
from tests.support.marking import TEAM, mark, start_list, undo
from tests.support.own_models import write_model
from tests.support.pictures import start_picture_study
from tests.support.studies import FILLER, SHORTCUTS, TOPICS, make_posts, start, train_all
from tests.support.visitor import Visitor

ALL_SHORTCUTS = SHORTCUTS["astro"] + SHORTCUTS["sport"]


@pytest.fixture
def study(sqlite_store):
    return start_list(sqlite_store)


def test_only_the_lists_own_token_opens_it_and_that_opens_nothing_else(sqlite_store, study):
    other = start_list(sqlite_store, name="other")
    start(sqlite_store, name="crowd")
    app = create_app(sqlite_store)
    stranger = Visitor(app)
    for address in (
        "",
        "rows",
        "status",
        "examples?feature=moon",
        f"?token={make_list_token(other)}",
    ):
        page = stranger.get(f"/list/tiny/{address}")
        assert (page.status, "moon" in page.html) == (403, False)
    assert stranger.get("/list/crowd/").status == 404

    member = Member(study, app=app)
    assert "/researcher/" not in member.page.html
    assert member.get("/list/other/").status == member.get("/researcher/").status == 403
    owner = Member(study, app=app, as_researcher=True)
    assert 'href="/researcher/tiny/"' in owner.page.html
    assert make_list_token(study) in owner.page.html
    assert sqlite_store.get_secret("researcher") not in owner.page.html
    with study.read() as transaction:
        assert transaction.workers.find() == []


def test_marks_need_the_forms_token_and_are_stored_once(study):
    member = Member(study)
    marks = {"batch": "one", "veto": ["alpha", "omega"], "endorse": "moon"}
    assert member.send("marks", csrf_token="wrong", **marks).status_code == 400
    assert read_chain(study).steps == []
    for _ in range(2):
        assert member.send("marks", **marks).json() == {"stored": True}
    (step,) = read_chain(study).steps
    assert step.marks == {"alpha": "veto", "omega": "veto", "moon": "endorse"}
    assert not step.scores
    assert "Training step 1…" in member.read("status")


def test_a_plain_form_stores_only_what_it_changes(study):
    mark(study, veto=["alpha", "omega", "north"])
    member = Member(study)
    assert member.page.ticked == {"alpha", "omega", "north"}
    mark(study, "Bob", take_back=["north"], train=False)
    was = {"was-veto": re.findall(r'name="was-veto" value="(\w+)"', member.page.html)}
    member.send("marks", headers={}, batch="one", veto=["alpha", "north", "south"], **was)
    assert read_chain(study).last.marks == {"omega": "keep", "south": "veto"}


def test_a_refusal_says_why_and_stores_nothing(study):
    member = Member(study)
    assert "'mars'" in member.send("marks", batch="1", veto=["alpha", "mars"]).json()["refusal"]
    assert "no step 7" in member.send("undo/7", batch="2").json()["refusal"]
    assert "empty" in member.send("name", name=" ").json()["refusal"]
    assert "unlabelled" in member.send("label").json()["refusal"]
    assert member.look("examples", feature="mars").status == 404
    runner.set_state(study, StudyState.PAUSED)
    page = member.send("marks", headers={}, batch="3", veto="alpha").text
    assert "The study is paused" in page
    assert "Back to the list" in page
    assert read_chain(study).steps == []


def test_the_page_says_what_moved_and_an_undo_brings_the_list_back(study):
    member = Member(study)
    first = member.page.words
    assert set(first[:6]) == set(ALL_SHORTCUTS)
    seen = re.search(r'data-stamp="(\w+)"', member.page.html)[1]
    assert member.look("status", seen=seen).status == 204

    member.send("marks", batch="one", veto=ALL_SHORTCUTS, endorse="moon")
    train_all(study)
    text = member.read("status", seen=seen)
    assert "0 of 20 test predictions changed" in text
    assert "step 1 100.0% 100.0% uncleaned 100.0% 0.0% threshold reset (no marks)" in text
    assert "A drop in domain is expected" in text
    risen = re.search(r"Rose into the top 8: (.*?)\.", text)[1].split(", ")
    assert risen == [word for word in member.look().words[:8] if word not in first[:8]]

    member.send("undo/1", batch="two")
    train_all(study)
    assert member.look().words == first
    assert member.page.ticked == set()
    assert "undid step 1" in member.read("status")


def test_a_guest_keeps_their_steps_under_a_name_and_a_disagreement_shows(study):
    ann = Member(study)
    ann.send("marks", batch="one", veto="moon")
    assert re.search(r"1\. Guest \d+ crossed out moon", ann.read("status"))
    ann.send("name", name="Ann")
    assert "1. Ann crossed out moon" in ann.read("status")

    mark(study, "Bob", endorse=["moon"], train=False)
    assert "endorsed by Bob, but Ann had crossed it out" in ann.read("rows", q="moon")
    assert "The team disagrees on moon" in ann.read("status")
    undo(study, 2, "Bob", train=False)
    assert "disagrees" not in ann.read("status")
    assert "crossed out by Ann" in ann.read("rows", q="moon")


def test_a_failed_training_shows_its_ways_out(sqlite_store):
    fail = f"assert not __import__('os').path.exists({str(Path('full').resolve())!r}), 'disk full'"
    Path("full").touch()
    study = start_list(sqlite_store, {"effect": "remove"}, model=write_model(before_fit=fail))
    member = Member(study)
    assert "The first model failed to train" in member.read()
    Path("full").unlink()
    member.send("retry")
    train_all(study)

    Path("full").touch()
    mark(study, veto=["alpha"])
    for part in ("Step 1 failed to train", "disk full", "Try again", "Undo step 1"):
        assert part in member.read("status")
    assert "omega" in member.look().words

    Path("full").unlink()
    member.send("retry")
    train_all(study)
    assert "What moved at step 1" in member.read("status")
    assert "failed" not in member.read("status")


def test_no_figure_is_given_for_other_words_if_none_is_left_to_plant(sqlite_store):
    study = start_list(sqlite_store, data={"ood": None})
    mark(study, veto=[*ALL_SHORTCUTS, *TOPICS["astro"], *TOPICS["sport"], *FILLER])
    panel = Member(study).read("status")
    assert "crossed-out words" in panel
    assert "other words" not in panel

    results = Results(Snapshot(study))
    assert set(results.planted()["planted"]) == {"vetoed"}
    assert "planted in" in str(results.answer)
    assert "other words" not in str(results.answer)
    assert "nothing to plant" in results.report("report.html").read_text(encoding="utf-8")


def test_only_training_documents_are_shown_and_the_real_world_is_counted(sqlite_store):
    outside = make_posts(30, 3, shortcuts_hold=False)
    outside["text"] += " secret"
    data = {"test": outside[:10], "ood": outside[10:], "unlabelled": outside[["text"]]}
    study = start_list(sqlite_store, data=data)
    mark(study, veto=ALL_SHORTCUTS)
    member = Member(study)
    assert "secret" not in member.page.html + member.look("examples", feature="moon").html
    assert member.page.html.count('data-word="moon">moon</mark>') >= 2
    assert "Not in the model: secret." in member.read("rows", q="secret")

    text = member.read("status")
    assert "On 30 unlabelled documents, 30 predictions differ from the uncleaned model’s" in text
    assert re.search(r"planted in \d+ unlabelled documents.* step 1 0%", text)
    assert "Label 30 documents" in text
    assert member.send("label", headers={}).url.path.startswith("/study/tiny-labels")
    text = member.read("status")
    assert "0 of 30 documents are labelled" in text
    assert "Go on labelling" in text

    page = member.start(re.search(r'href="(/join/[^"]+)"', member.page.html)[1])
    while cases := page.html.split('class="panel case"')[1:]:
        answers = {}
        for number, case in enumerate(cases, 1):
            is_sport = any(word in case for word in TOPICS["sport"])
            answers[f"label-{number}"] = int(is_sport)
        page = member.post(**answers)
    assert "is more accurate than the uncleaned model: +100.0 points" in member.read("status")
    mark(study, veto=["the"])
    assert "says nothing about the models as they are now" in member.read("status")
    assert "Label 30 documents" in member.read("status")


def test_a_fitted_model_and_columns_beside_the_text_are_on_the_page(sqlite_store):
    train = make_posts(40, 1)
    fitted = make_pipeline(CountVectorizer(), LogisticRegression())
    Path("model.pkl").write_bytes(pickle.dumps(fitted.fit(train["text"], train["label"])))
    member = Member(start_list(sqlite_store, model={"fitted": "model.pkl"}))
    assert "original (your fitted model) 100.0% 0.0%" in member.read("status")
    assert "--test" not in member.read("status")
    only_train = {"data": {"train": train, "test": None}, "model": {"fitted": "model.pkl"}}
    assert "--test FILE" in Member(start_list(sqlite_store, name="cut", **only_train)).read()

    data = {split: make_posts(20, seed) for seed, split in enumerate(["train", "test", "ood"])}
    for posts in data.values():
        posts["size"] = [1, 9] * 10
    member = Member(start_list(sqlite_store, name="mixed", data=data | {"columns": ["size"]}))
    assert member.look("rows", q="size").words == ["[size]"]
    assert "<mark" in member.look("examples", feature="[size]").html


def test_a_tables_columns_show_their_values_and_users_text_stays_text(sqlite_store):
    column = '<b>a, "b"</b>'
    rows = pd.DataFrame(
        {column: ["<i>", "y"] * 20, "size": [1, 2, 2, 3] * 10, "label": ["<u>", "z"] * 20}
    )
    data = {"table": True, "train": rows, "test": rows, "ood": rows, "keep_leaked": True}
    study = start_list(sqlite_store, {"effect": "remove"}, data=data)
    member = Member(study, "<s>Ann")
    assert member.page.words == [column, "size"]
    assert f"where {column} is " in member.read("rows")
    assert 'name="endorse"' not in member.page.html
    member.send("marks", batch="one", veto=column)
    train_all(study)
    html = (
        member.look(q="<q>").html
        + member.look().html
        + member.look("examples", feature=column).html
    )
    assert "&lt;i&gt;" in html
    assert not re.search("<[biusq]>", html)


def test_concepts_come_with_their_pictures(sqlite_store):
    member = Member(start_picture_study(sqlite_store, TEAM))
    concepts = member.page.words
    assert member.page.html.count('class="strip"') == len(concepts)
    assert f'data-word="{concepts[0]}"' in member.look("examples", feature=concepts[0]).html


def test_the_script_is_told_why_it_is_refused(sqlite_store, study):
    reply = Visitor(create_app(sqlite_store)).client.get("/list/tiny/status", headers=AS_SCRIPT)
    assert "needs its link" in reply.json()["refusal"]


@pytest.mark.parametrize("query", ["step=1", "only=alpha&only=omega&only=north"])
def test_the_link_to_more_lines_keeps_to_the_features_that_were_asked_for(
    study, query, monkeypatch
):
    monkeypatch.setattr("crowdclean.report.word_list.listing.N_TOP", 2)
    mark(study, veto=["alpha", "omega", "north"])
    page = Member(study).get(f"/list/tiny/?{query}")
    assert f'href="?{query}&n=3"' in html.unescape(page.html)

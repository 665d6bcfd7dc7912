import json
import re
from pathlib import Path

import pandas as pd
import pytest

import crowdclean
from crowdclean import runner
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.states import StudyState
from crowdclean.report.package.public_settings import Redactor
from crowdclean.report.results import Results
from crowdclean.settings import Settings
from crowdclean.settings.freezing import fix_defaults
from crowdclean.storage import EventKind, schema
from tests.support.chat import StandIn
from tests.support.encoder import write_encoder
from tests.support.own_models import write_model
from tests.support.servers import serve_in_thread
from tests.support.studies import RELEVANT, arrive, make_posts, send, start, train_all, write_study

COMMENT = {"question": "Comments?"}


def read_all(folder):
    """Return each file of an export as text in lower case."""
    files = [path for path in Path(folder).rglob("*") if path.is_file()]
    return {path.name: path.read_text(encoding="utf-8").lower() for path in files}


def find_planted(folder, *others):
    found = []
    for name, whole in read_all(folder).items():
        # One table, and one of its columns, are called that too.
        text = whole.replace("`planted", "").replace("model,planted,", "")
        for value in ["planted", *others]:
            if value.lower() in text:
                found.append((name, text[text.index(value.lower()) :][:40]))
    return found


@pytest.fixture
def planted(sqlite_store, tmp_path):
    """A live study with the word "planted" in every place that can hold something private."""
    home = tmp_path / "planted-home"
    home.mkdir()
    data = {}
    for seed, split in enumerate(["train", "test", "ood"]):
        posts = make_posts(30, seed)
        posts["text"] += " -+-+"  # No feature, so only a quoted document would have it.
        posts.to_csv(home / f"{split}.csv", index=False)
        data[split] = str(home / f"{split}.csv")
    (home / "topic.txt").write_text("\n".join(RELEVANT))
    (home / "planted-class.txt").write_text("Ann Planted\nBob Planted\nCy Planted\n")
    write_encoder(home / "encoder")
    model = write_model(more="PASSWORD = 'planted'")
    Path("model.py").write_text(Path("model.py").read_text().replace("build()", "build(**given)"))
    model["params"] = {
        "api_key": "planted",
        "server": "https://planted.example/v1",
        "nested": {"cache": str(home / "topic.txt")},
    }
    arm = {
        "branches": [2],
        "effect": "focus",
        "embeddings": "planted-home/encoder",
        "wording": {"done": "Write to planted@example.org."},
        "simulate": {"relevant": str(home / "topic.txt")},
    }
    chat = {"url": "https://planted.example/v1", "model": "/planted/small.gguf"}
    study = start(
        sqlite_store,
        arm,
        data=data,
        model=model,
        note=f"From {home} and C:\\Users\\planted\\data, with thanks to Cy Planted.",
        gold=[{"name": "topic", "keep": "planted-home/topic.txt"}],
        simulate={"chat": chat | {"options": {"token": "planted"}}},
        survey=[COMMENT, {"question": "Clear?", "options": ["yes", "no"]}],
        wording={"done": "Your code is PLANTED1. See https://example.org/?credit=planted."},
        recruitment={
            "participants": str(home / "planted-class.txt"),
            "codes": {"done": "PLANTED1"},
            "return_urls": {"done": "https://example.org/?credit=planted"},
            "public_url": "https://planted.example",
            "study_parameter": "study",
            "study_id": "planted-id",
            "project": "planted-project",
        },
    )
    for name in ("Ann Planted", "Bob Planted"):
        assignment = arrive(study, name, "planted-session")
        send(study, assignment)
        answers = {"Comments?": "I live in Planted Street", "Clear?": "yes"}
        runner.answer_survey(study, assignment.worker.id, answers)
    train_all(study)
    runner.exclude_worker(study, "w0002", reason="Their planted twin took part.")
    with study.write() as transaction:
        transaction.record(EventKind.CHANGED_SETTING, key="data.train", old="/planted", new="x")
        transaction.update_study(listing={"id": "planted"})
        for task in transaction.tasks.find():
            transaction.change(schema.tasks, task.id, draft={"veto": ["planted"]})
        for model in transaction.models.find():
            transaction.change(schema.models, model.id, error="No such file: /planted")
    return Results(Snapshot(study))


def test_an_export_holds_no_secret_id_address_path_or_document(planted, tmp_path):
    snapshot = planted.snapshot
    keys = [worker.key for worker in snapshot.workers.values()]
    class_list = snapshot.study.hashes[f"list {snapshot.settings.recruitment.participants}"]
    private = [*keys, snapshot.study.secret, class_list, str(tmp_path), "-+-+"]
    assert find_planted(planted.export("out"), *private) == []
    assert "planted" not in planted.card().lower()
    assert planted.compare_with("out").differing == ()

    workers = pd.read_csv("out/workers.csv")
    assert workers["survey: Clear?"].tolist() == ["yes", "yes"]
    assert workers["survey: Comments?"].tolist() == ["[withheld]", "[withheld]"]
    manifest = json.loads(Path("out/manifest.json").read_text(encoding="utf-8"))
    assert manifest["settings"]["data"]["train"] == "train.csv"
    assert manifest["settings"]["arm"][0]["embeddings"] == "encoder"

    # The export still replays, and that export is as clean, although it knows the paths again.
    replayed = crowdclean.replay("out", jobs=1, embeddings=str(tmp_path / "planted-home/encoder"))
    assert find_planted(replayed.export("again"), *private) == []
    assert crowdclean.replay("out", jobs=1).compare_with("out").differing == ()

    # What is private comes only on request, and an earlier key does not stay behind.
    planted.export("out", key=True, free_text=True)
    names = {name for name, _ in find_planted("out", *private)}
    assert names == {"key.csv", "workers.csv", "events.csv", "tasks.csv", "replay.json"}
    assert find_planted(planted.export("out"), *private) == []


def test_an_export_has_durations_but_nothing_on_when_people_came(sqlite_store, clock):
    clock.pass_minutes(30_000_000)  # Into 2027, where a time in seconds has ten digits.
    study = start(sqlite_store, {"branches": [4], "explainer": "contributions"})
    for minutes in (2, 3):
        assignment = arrive(study)
        clock.pass_minutes(minutes)
        send(study, assignment)
    train_all(study)
    arrive(study)
    clock.pass_minutes(1)
    arrive(study)
    clock.pass_minutes(study.settings.crowd.lease_minutes - 0.5)  # Only one lease has run out.
    runner.set_state(study, StudyState.PAUSED)
    results = Results(Snapshot(study))

    files = read_all(results.export("out"))
    for name, text in files.items():
        assert not re.search(r"2027-\d\d|(?<![\w.])18\d{8}\b", text), name
    record = json.loads(files["replay.json"])["record"]
    assert {task["leased_at"] for task in record["tasks"]} == {0}
    assert {worker["joined_at"] for worker in record["workers"]} == {0}

    write_study()  # For its data files.
    replayed = crowdclean.replay("out", jobs=1)
    for table in ("funnel", "outcomes", "workers"):
        pd.testing.assert_frame_equal(getattr(replayed, table), getattr(results, table))
    assert {"still holds the task", "the lease ended"} <= set(replayed.funnel["reason"])
    assert "came on 2027-" in results.methods()
    assert "[give the dates]" in replayed.methods()
    assert "Hours from the start" in replayed.report("report.html").read_text(encoding="utf-8")


def test_model_workers_ratings_replay_without_their_address_or_their_words():
    server = StandIn()
    with serve_in_thread(server.app) as server.url:
        arm = {"task": "rate", "branches": [1], "workers": 2, "explainer": "contributions"}
        study = write_study(arm, simulate=server.describe())
        results = crowdclean.simulate(study, db="sqlite://", jobs=1)
    typed = "the wrong things"
    assert typed in results.task_tables["ratings"].to_csv()
    assert find_planted(results.export("out"), server.url, "127.0.0.1", typed) == []

    replayed = crowdclean.replay("out", jobs=1)
    assert replayed.compare_with("out").differing == ()
    assert "these were model workers" in replayed.methods()
    assert "(model workers)" in replayed.latex()["results"]
    assert replayed.chart(title="Trust").spec["title"]["text"] == "Trust (model workers)"


@pytest.mark.parametrize(
    "text", ["Cross out and/or keep.", "1/2 of {total}/{n}", "Task 7 of 9, w/o help", "a / b"]
)
def test_plain_sentences_are_left_as_they_are(text):
    assert Redactor(Path(), ["7"]).redact(text) == text


def test_the_default_wording_is_left_as_it_is():
    settings = fix_defaults(Settings(name="a", data={"dataset": "demo"}, arm=[{"name": "a"}]))
    assert Redactor(Path(), []).publish(settings).wording == settings.wording


def test_sonas_credit_token_is_withheld_from_settings_that_need_an_address():
    recruitment = {"platform": "sona", "return_urls": {"done": "https://a.example/planted/{id}"}}
    given = {"data": {"dataset": "demo"}, "arm": [{"name": "a"}], "recruitment": recruitment}
    public = Redactor(Path(), []).publish(Settings(name="a", **given))
    assert public.recruitment.platform == "sona"
    assert "planted" not in public.model_dump_json()

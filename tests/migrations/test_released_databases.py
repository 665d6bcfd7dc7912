"""Every format that was ever released opens whole. Expected values are read from the dumps."""

import json
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from crowdclean import load_study, open_results, runner
from crowdclean.core.states import TaskState
from crowdclean.migrations import HEAD
from crowdclean.runner.start import start_study
from crowdclean.storage import Store
from crowdclean.storage.schema import metadata
from crowdclean.web import create_app
from tests.support.old_databases import FOLDER, open_dump, restore
from tests.support.release import ARM, SECTIONS
from tests.support.studies import arrive, describe_study, send, train_all
from tests.support.visitor import Visitor

DUMPS = sorted(file.stem for file in FOLDER.glob("*.sql"))
V1_DUMPS = [name for name in DUMPS if name.startswith("v1")]
STUDIES_OF_V2 = {"team", "team-labels", "class"}  # They have a test of their own.
OLDER_FOCUS = "began under an earlier version of focus"


def return_to_page(store, study, worker_number):
    """Return the browser of a worker who joined before the upgrade, at their page."""
    with study.read() as transaction:
        worker = transaction.workers.find()[worker_number - 1]
    app = create_app(store)
    serializer = app.session_interface.get_signing_serializer(app)
    cookie = serializer.dumps({f"study {study.id}": [worker.id, worker.key]})
    visitor = Visitor(app)
    visitor.client.cookies.set(app.config["SESSION_COOKIE_NAME"], cookie, "localhost.local")
    visitor.get(f"/study/{study.name}")
    return visitor


def test_the_database_of_the_current_format_has_rows_in_every_table():
    dump = open_dump(HEAD)
    for table in metadata.tables:
        assert dump.execute(f"SELECT 1 FROM {table}").fetchone(), f"{table} is empty"


@pytest.mark.parametrize("name", DUMPS)
def test_an_upgraded_database_has_the_current_schema_and_gives_a_report(name, database):
    restore(name, database)
    with Store(database) as store, store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
        if store.engine.dialect.name == "sqlite":
            assert connection.exec_driver_sql("PRAGMA foreign_key_check").all() == []
            assert connection.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
        for study in set(store.list_names()) - STUDIES_OF_V2:
            report = open_results(study, db=database).report("report.html")
            assert "crowd/0" in report.read_text(encoding="utf-8")


def test_a_list_its_labels_its_feedback_and_a_class_of_v2_are_kept(database, clock):
    restore("v2", database)
    with Store(database, clock=clock) as store:
        team = store.get_study("team")
        with team.read() as transaction:
            (kept,) = transaction.served.list_labelled(clock())
        assert (kept.document, kept.label, kept.version) == ("moon omega", "astro", 1)

        results = open_results("team", db=database)
        assert sorted(set(results.curves["round"])) == [0, 1, 2, 3]
        assert results.labels["label"].count() == 5  # One page of the sample.

        assert runner.describe_round(store.get_study("class")).number == 2
        assert open_results("class", db=database).votes["worker"].nunique() == 2


@pytest.mark.parametrize("name", V1_DUMPS)
def test_every_vote_score_and_shown_explanation_of_v1_is_kept(name, database):
    restore(name, database)
    dump = open_dump(name)
    for study_id, study_name in dump.execute("SELECT id, name FROM studies").fetchall():
        results = open_results(study_name, db=database)
        old_votes = dump.execute(
            "SELECT printf('w%04d', workers.number), feature, verdict FROM votes "
            "JOIN tasks ON tasks.id = task_id JOIN workers ON workers.id = worker_id "
            "WHERE tasks.study_id = ?",
            [study_id],
        )
        new_votes = results.votes[["worker", "feature", "vote"]].to_numpy()
        if not results.trust.empty:  # v1 stored a choice as a keep, beside a veto of the other.
            old_votes = [(worker, model) for worker, model, vote in old_votes if vote == "keep"]
            new_votes = results.answers[["worker", "value"]].to_numpy()
        assert sorted(map(tuple, new_votes)) == sorted(map(tuple, old_votes)) != []

        for model in dump.execute("SELECT * FROM models WHERE study_id = ?", [study_id]):
            if model["state"] == "grown":
                assert results.snapshot.scores[model["id"]] == json.loads(model["scores"])
            if model["round"]:
                content = runner.read_content(results.snapshot.study, model["id"])
                assert_same_explanations(content, json.loads(model["sheet"])["cards"])


def assert_same_explanations(content, cards):
    for position, (explanation, card) in enumerate(zip(content.explanations, cards, strict=True)):
        assert (explanation.document_id, explanation.label) == (card["document"], card["label"])
        assert list(explanation.weights) == [reason["feature"] for reason in card["reasons"]]
        for reason in card["reasons"]:
            assert explanation.weights[reason["feature"]] == reason["weight"]
            conditions = explanation.conditions.get(reason["feature"], ())
            assert list(map(vars, conditions)) == reason["conditions"]
        if card["model"]:
            assert content.models[position % 2] == card["model"]


@pytest.mark.parametrize("name", [name for name in DUMPS if "-" not in name])
def test_a_half_done_study_goes_on_under_its_unchanged_study_file(name, database, clock):
    restore(name, database)
    with Store(database, clock=clock) as store:
        study = start_study(store, load_study(describe_study(ARM, **SECTIONS)))
        results = open_results("tiny", db=database)
        replayed = results.replay(jobs=1)
        # Under another version of focus, only the uncleaned model must score as it did.
        comparable = "round == 0" if replayed.snapshot.reanalysis else "round >= 0"
        recorded = results.curves.query(comparable)["mean"].tolist()
        assert replayed.curves.query(comparable)["mean"].tolist() == pytest.approx(
            recorded, abs=0.02
        )

        halfway = return_to_page(store, study, worker_number=3)
        assert halfway.page.words
        halfway.post(veto=halfway.page.careful_vetoes)
        assert open_results("tiny", db=database).tasks["state"].tolist() == [TaskState.ACCEPTED] * 3
        train_all(study)
        while (assignment := arrive(study)).task:
            send(study, assignment)
            train_all(study)
        assert runner.measure_progress(study).is_finished


def test_a_focus_study_of_v1_says_that_its_models_need_not_give_its_scores(database, caplog):
    restore("v1", database)
    results = open_results("tiny", db=database)
    assert results.snapshot.tags == []
    results.pipeline("uncleaned")
    assert OLDER_FOCUS not in caplog.text

    results.pipeline()
    assert "kept" in set(results.weights("crowd/1")["source"])
    results.predict("moon", "crowd/2")
    results.explain("moon")
    assert caplog.text.count(OLDER_FOCUS) == 1

    report = results.report("report.html").read_text(encoding="utf-8")
    assert "Its recorded scores stand." in report
    assert "need not give the recorded scores" in report
    assert "judged or not, weighs its chance" not in report


def test_a_replay_of_a_focus_study_of_v1_is_a_reanalysis(database, caplog):
    restore("v1", database)
    replayed = open_results("tiny", db=database).replay(jobs=1)
    assert replayed.snapshot.tags == ["re-analysis"]
    assert replayed.snapshot.settings.arm[0].marks == "veto"
    what, why, *_ = replayed.answer.caveats
    assert what.startswith("A re-analysis of stored votes with today's version of focus.")
    assert OLDER_FOCUS in why
    assert "scores stand" not in why

    replayed.pipeline()
    assert OLDER_FOCUS not in caplog.text


def test_open_tasks_of_v1_keep_their_ticks_and_choices_keep_their_meaning(database, clock):
    restore("v1-trust-and-table", database)
    with Store(database, clock=clock) as store:
        table_worker = return_to_page(store, store.get_study("table"), worker_number=4)
        assert table_worker.page.ticked == {"size"}
        assert table_worker.post(veto=["size"]).code

        answers = open_results("trust", db=database).answers
        assert answers["value"].tolist() == ["topic", "topic", "uncleaned"]
        assert set(answers["question"]) == {"choice"}
        assert return_to_page(store, store.get_study("trust"), worker_number=4).post(trust=0).code
        assert open_results("trust", db=database).trust["n"].item() == 4


def test_a_draft_of_v1_keeps_its_answers_to_attention_checks():
    restore("v1", "sqlite:///old.db")
    draft = {"vetoes": ["the"], "checks": ["", "star"]}
    with closing(sqlite3.connect("old.db")) as connection, connection:
        connection.execute("UPDATE tasks SET draft = ? WHERE id = 3", [json.dumps(draft)])
    with Store("old.db") as store, store.get_study(store.list_names()[0]).read() as transaction:
        (task,) = [task for task in transaction.tasks.find() if task.id == 3]
    assert task.draft == {"veto": ["the"], "check-0": [""], "check-1": ["star"]}


def test_an_exclusion_from_a_trust_study_of_the_first_release_costs_one_choice(database):
    restore("v1-trust-and-table", database)
    with Store(database) as store:
        study = store.get_study("trust")
        cost = runner.exclude_worker(study, "w0001")
        assert (cost.n_tasks_before, cost.n_tasks_after, cost.n_tasks_needed) == (3, 2, 1)
        assert runner.restore_worker(study, "w0001").n_tasks_after == 3


def test_a_migration_that_fails_leaves_the_database_as_it_was(database):
    restore("v1", database)
    engine = sa.create_engine(database)
    with engine.begin() as connection:
        connection.execute(sa.text("UPDATE models SET sheet = '{}' WHERE round = 2"))
    with pytest.raises(KeyError):
        Store(database)
    with engine.connect() as connection:
        assert connection.scalar(sa.text("SELECT version_num FROM alembic_version")) == "v1"
        assert connection.scalar(sa.text("SELECT count(sheet) FROM models WHERE arm = ''")) == 1
        assert not sa.inspect(connection).has_table("answers")
    engine.dispose()

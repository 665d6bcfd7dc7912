import sqlite3
from concurrent.futures import ThreadPoolExecutor
from importlib import resources
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import text
from sqlalchemy.exc import IntegrityError

from crowdclean import open_results, runner
from crowdclean.core.answers import Answer
from crowdclean.core.errors import NotFoundError, StorageError
from crowdclean.migrations import HEAD
from crowdclean.storage import Store
from crowdclean.storage.schema import metadata
from tests.support.studies import arrive, send, start, train_all

RELEASED = sorted(Path(__file__).with_name("databases").glob("*.sql"))


def test_migrations_make_the_schema_that_queries_expect(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory(str(resources.files("crowdclean.migrations"))).get_current_head() == HEAD


def test_there_is_a_database_of_the_current_format():
    assert HEAD in [path.stem for path in RELEASED]


@pytest.mark.parametrize("dump", RELEASED, ids=lambda path: path.stem)
def test_a_released_database_opens_whole_and_its_study_goes_on(dump):
    with sqlite3.connect("old.db") as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
        n_votes = connection.execute("SELECT count(*) FROM votes").fetchone()[0]
    results = open_results("tiny", db="old.db")
    assert len(results.votes) == n_votes > 0
    assert results.replay(jobs=1).curves["mean"].tolist() == pytest.approx(
        results.curves["mean"].tolist(), abs=0.02
    )
    assert "crowd/1" in results.report("report.html").read_text(encoding="utf-8")
    study = results.snapshot.study
    while (place := arrive(study)).task:
        send(study, place)
        train_all(study)
    assert runner.measure_progress(study).is_finished


def test_secrets_are_made_once_and_survive_a_restart(store):
    with ThreadPoolExecutor(4) as pool, Store(store.url) as later:
        assert (
            set(pool.map(store.get_secret, ["a"] * 4))
            == {later.get_secret("a")}
            != {later.get_secret("b")}
        )


def test_the_database_itself_refuses_a_second_vote(store):
    study = start(store)
    send(study, place := arrive(study))
    with pytest.raises(IntegrityError), study.write() as transaction:
        transaction.tasks.add_answers(
            place.task.id,
            [Answer("mark", runner.read_content(study, place.task.model_id).features[0], "keep")],
        )


def test_a_database_from_a_later_release_is_refused(store):
    with store.begin(write=True) as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = 'v999'"))
    with pytest.raises(StorageError, match="a later crowdclean"):
        Store(store.url)


def test_reading_never_makes_a_database_and_errors_name_the_way_out(sqlite_store):
    with pytest.raises(StorageError, match="no such database"):
        open_results("tiny", db="typo.db")
    assert not Path("typo.db").exists()
    Path("notes.db").write_text("not a database, but long enough to be read as one" * 9)
    with pytest.raises(StorageError, match="cannot be opened"):
        Store("notes.db")
    start(sqlite_store)
    with pytest.raises(NotFoundError, match="Did you mean 'tiny'"):
        open_results("tinny", db=sqlite_store.url)

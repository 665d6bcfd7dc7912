from pathlib import Path

import pytest
from sqlalchemy import text

from crowdclean import open_results
from crowdclean.core.errors import NotFoundError, StorageError
from crowdclean.storage import Store
from tests.support.studies import start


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


def test_sqlite_is_told_to_flush_the_drives_own_cache_at_each_commit(sqlite_store):
    with sqlite_store.begin(write=True) as connection:
        assert connection.scalar(text("PRAGMA synchronous")) == 2  # FULL
        assert connection.scalar(text("PRAGMA fullfsync")) == 1


@pytest.mark.parametrize("folder", ["does it help?", "my%20study", "C: #1 é"])
def test_a_database_is_where_its_path_says(folder):
    with Store(f"{folder}/study.db") as store, Store(store.url, create=False):
        assert list(Path().rglob("study.db")) == [Path(folder, "study.db")]


def test_a_tilde_is_the_home_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    with Store("~/study.db"):
        assert (tmp_path / "home" / "study.db").exists()

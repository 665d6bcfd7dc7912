"""Connecting to a database, and bringing its schema up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    StaticPool,
    create_engine,
    event,
    inspect,
    make_url,
    text,
)
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from crowdclean.core.errors import StorageError
from crowdclean.migrations import HEAD

IN_MEMORY = "sqlite://"
_BUSY_MILLISECONDS = 60_000
_LOG_WAIT_MILLISECONDS = 100
_MIGRATION_LOCK = 0x63726F77  # Any number that other users of the database are unlikely to lock.


def resolve_url(database: str | Path | None) -> str:
    """Return the full URL of a database.

    Args:
        database: A URL or an SQLite file. None means `CROWDCLEAN_DB` or, if that is not set,
            `crowdclean.db` in the working folder.
    """
    given = str(database or os.environ.get("CROWDCLEAN_DB") or "crowdclean.db")
    if "://" not in given:
        file = Path(given).expanduser().resolve()
        return URL.create("sqlite", database=str(file)).render_as_string()
    scheme, rest = given.split("://", 1)
    if scheme in ("postgres", "postgresql"):
        return f"postgresql+psycopg://{rest}"
    return given


def connect(url: str, *, create: bool) -> Engine:
    """Return an engine on an up-to-date schema. Unless `create`, an SQLite file must exist."""
    source = "The database"
    try:
        parsed = make_url(url)
        source = _name_database(parsed)
        engine = _create_engine(parsed, create=create)
        with engine.connect() as connection:
            version = _read_version(connection)
        if version != HEAD:
            _migrate(engine, source)
    except ImportError:
        raise StorageError(
            'PostgreSQL needs an extra. In the crowdclean folder, run: pip install ".[postgres]"'
        ) from None
    except (SQLAlchemyError, sqlite3.Error, OSError, ValueError) as error:
        reason = str(getattr(error, "orig", error)).splitlines()[0]
        raise StorageError(f"{source} cannot be opened ({reason}). Check --db.") from None
    return engine


def _name_database(url: URL) -> str:
    """Return what messages call a database. It never holds the password."""
    if url.get_backend_name() == "sqlite":
        return url.database or "The database"
    return url.render_as_string(hide_password=True)


def _create_engine(url: URL, *, create: bool) -> Engine:
    if url.get_backend_name() == "postgresql":
        return create_engine(url, pool_pre_ping=True, hide_parameters=True)
    if url.get_backend_name() != "sqlite":
        raise StorageError(
            f"{_name_database(url)}: only SQLite and PostgreSQL are supported. "
            "Give --db a path or a postgresql:// URL."
        )
    if not url.database or url.database == ":memory:":
        return _connect_sqlite(url, poolclass=StaticPool)

    file = Path(url.database)
    if not file.exists():
        if not create:
            raise StorageError(
                f"{file}: there is no such database. "
                "Run a study first, or point --db at its database."
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(0o600)  # It will hold secrets and participants' ids.
    # A connection drops its cache of pages when another writes, so the latest one is used again.
    return _connect_sqlite(url, pool_use_lifo=True)


def _connect_sqlite(url: URL, **options: Any) -> Engine:
    # Without an isolation level the driver begins no transaction, which leaves that to `begin`.
    timeout = _BUSY_MILLISECONDS / 1000
    arguments = {"timeout": timeout, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=FULL")
        # On macOS a plain flush leaves the data in the drive's cache. Other systems ignore this.
        connection.execute("PRAGMA fullfsync=ON")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # What is freed is overwritten with zeros.

    return engine


def begin(connection: Connection, *, write: bool, flush: bool = True) -> None:
    """Begin a transaction in which a reader sees the database at one moment.

    Without `flush`, SQLite's commit does not wait for the disk. It then survives the process's
    death, but a power cut only once a later commit has flushed.
    """
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite and write:
        if connection.info.get("flush", True) != flush:
            connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if flush else 'NORMAL'}")
            connection.info["flush"] = flush
        # A writer takes its lock at once, because asking for it later can fail.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    elif is_sqlite:
        connection.exec_driver_sql("BEGIN")
    elif not write:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def empty_log(engine: Engine) -> bool:
    """Empty the log in which SQLite holds old pages. Return False if a reader prevents that."""
    if engine.dialect.name != "sqlite":
        return True
    # Writers wait while this waits, so it soon gives up.
    with _connect_with_pragma(
        engine, "busy_timeout", _LOG_WAIT_MILLISECONDS, usual=_BUSY_MILLISECONDS
    ) as connection:
        try:
            return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
        except OperationalError:
            return False


def _read_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return version


def _migrate(engine: Engine, source: str) -> None:
    """Upgrade the schema in one transaction, so that a failure leaves the database as it was."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    scripts = str(resources.files("crowdclean.migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    # SQLite alters a table by replacing it with a copy, which its foreign keys would forbid.
    without_foreign_keys = _connect_with_pragma(engine, "foreign_keys", "OFF", usual="ON")
    with without_foreign_keys as connection, connection.begin():
        begin(connection, write=True)
        if connection.dialect.name == "postgresql":
            connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": _MIGRATION_LOCK})
        config.attributes["connection"] = connection
        try:
            command.upgrade(config, "head")
        except CommandError:
            raise StorageError(
                f"{source} was made by a later crowdclean or another program. "
                "Upgrade, or check --db."
            ) from None


@contextmanager
def _connect_with_pragma(
    engine: Engine, name: str, value: int | str, *, usual: int | str
) -> Iterator[Connection]:
    """Lend a connection on which one of SQLite's settings is changed until it is given back."""
    with engine.connect() as connection:
        if connection.dialect.name != "sqlite":
            yield connection
            return
        connection.exec_driver_sql(f"PRAGMA {name}={value}")
        connection.commit()
        try:
            yield connection
        finally:
            # Ctrl+C during a statement makes SQLAlchemy close the connection for good.
            if not connection.invalidated:
                connection.exec_driver_sql(f"PRAGMA {name}={usual}")

"""Connecting to a database, and bringing its schema up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import resources
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, Engine, StaticPool, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import SQLAlchemyError

from crowdclean.core.errors import StorageError
from crowdclean.migrations import HEAD

IN_MEMORY = "sqlite://"
_MIGRATION_LOCK = 0x63726F77


def resolve_url(database: str | Path | None) -> str:
    """A full URL from a URL, a file's path, or nothing for `CROWDCLEAN_DB` and then `crowdclean.db`."""
    given = str(database or os.environ.get("CROWDCLEAN_DB") or "crowdclean.db")
    if "://" not in given:
        return f"sqlite:///{Path(given).resolve()}"
    scheme, rest = given.split("://", 1)
    return f"postgresql+psycopg://{rest}" if scheme in ("postgres", "postgresql") else given


def connect(url: str, *, create: bool) -> Engine:
    """An engine on an up-to-date schema. Unless `create`, a missing SQLite file is an error."""
    source = "The database"
    try:
        parsed = make_url(url)
        source = (
            parsed.database or source
            if parsed.get_backend_name() == "sqlite"
            else parsed.render_as_string()
        )
        if parsed.get_backend_name() == "postgresql":
            engine = create_engine(url, pool_pre_ping=True, hide_parameters=True)
        elif parsed.get_backend_name() != "sqlite":
            raise StorageError(
                f"{source}: only SQLite and PostgreSQL are supported. Give --db a path or a postgresql:// URL."
            )
        elif parsed.database in (None, "", ":memory:"):
            engine = _connect_sqlite(url, poolclass=StaticPool)
        elif create or Path(source).exists():
            if not Path(source).exists():
                Path(source).parent.mkdir(parents=True, exist_ok=True)
                Path(source).touch(0o600)  # It will hold secrets and participants' ids.
            engine = _connect_sqlite(url)
        else:
            raise StorageError(
                f"{source}: there is no such database. Run a study first, or point --db at its database."
            )
        with engine.connect() as connection:
            current = _read_version(connection)
        if current != HEAD:
            _migrate(engine, source)
    except ImportError:
        raise StorageError(
            'PostgreSQL needs an extra. In the crowdclean folder, run: pip install ".[postgres]"'
        ) from None
    except (SQLAlchemyError, sqlite3.Error, OSError, ValueError) as error:
        reason = str(getattr(error, "orig", error)).splitlines()[0]
        raise StorageError(f"{source} cannot be opened ({reason}). Check --db.") from None
    return engine


def _connect_sqlite(url: str, **options: Any) -> Engine:
    # Without an isolation level the driver begins nothing, which leaves the choice of BEGIN to `begin`.
    arguments = {"timeout": 60, "isolation_level": None, "check_same_thread": False}
    engine = create_engine(url, connect_args=arguments, hide_parameters=True, **options)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA foreign_keys=ON"
        )

    return engine


def begin(connection: Connection, *, write: bool) -> None:
    """A reader sees one moment. An SQLite writer takes its lock at once, since it could fail to get it later."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
    elif not write:
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def _read_version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def _migrate(engine: Engine, source: str) -> None:
    """Upgrade the schema in one transaction, so that a failure leaves the database as it was."""
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    config = Config()
    scripts = str(resources.files("crowdclean.migrations"))
    config.set_main_option("script_location", scripts.replace("%", "%%"))
    with engine.connect() as connection, _suspend_foreign_keys(connection), connection.begin():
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
def _suspend_foreign_keys(connection: Connection) -> Iterator[None]:
    """SQLite alters a table by replacing it with a copy, which its foreign keys would forbid."""
    if connection.dialect.name != "sqlite":
        yield
        return
    connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    connection.commit()
    try:
        yield
    finally:
        connection.exec_driver_sql("PRAGMA foreign_keys=ON")

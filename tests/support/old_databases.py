"""Loading a database that an earlier release wrote, into SQLite or PostgreSQL."""

import json
import sqlite3
from importlib import resources
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config

FOLDER = Path(__file__).parents[1] / "databases"


def open_dump(name):
    """Return the dump as an SQLite database in memory, which no migration touches."""
    dump = sqlite3.connect(":memory:")
    dump.executescript((FOLDER / f"{name}.sql").read_text(encoding="utf-8"))
    dump.row_factory = sqlite3.Row
    return dump


def restore(name, url):
    """Fill an empty database with the dump, in the dump's own format."""
    dump = open_dump(name)
    engine = sa.create_engine(url)
    if engine.dialect.name == "sqlite":
        dump.backup(sqlite3.connect(engine.url.database))
        return
    with engine.begin() as connection:
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(resources.files("crowdclean.migrations")))
        command.upgrade(config, dump.execute("SELECT * FROM alembic_version").fetchone()[0])
        schema = sa.MetaData()
        schema.reflect(connection)
        for table in schema.sorted_tables:
            if table.name != "alembic_version":
                _copy_table(dump, table, connection)
    engine.dispose()


def _copy_table(dump, table, connection):
    for row in dump.execute(f"SELECT * FROM {table.name} ORDER BY rowid"):
        values = dict(row)
        for column in table.columns:
            if isinstance(column.type, sa.JSON):
                stored = values[column.name]
                values[column.name] = sa.null() if stored is None else json.loads(str(stored))
        connection.execute(table.insert().values(values))
    if "id" in table.columns and isinstance(table.c.id.type, sa.Integer):
        sequence = sa.func.pg_get_serial_sequence(table.name, "id")
        connection.execute(sa.select(sa.func.setval(sequence, sa.func.max(table.c.id))))

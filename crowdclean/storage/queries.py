"""What the groups of queries share."""

from collections.abc import Sequence
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import (
    BindParameter,
    Connection,
    Executable,
    Insert,
    Result,
    Table,
    Update,
    bindparam,
)

RecordT = TypeVar("RecordT")

STUDY: BindParameter[int] = bindparam("study")  # `Queries.run` fills it in.


class Queries:
    """Queries about one study, within one transaction.

    The statements that every request runs are built once, when their module is imported, because
    building one costs more than running it.
    """

    def __init__(self, connection: Connection, study_id: int) -> None:
        self.connection = connection
        self.study_id = study_id

    def run(self, statement: Executable, **values: Any) -> Result[*tuple[Any, ...]]:
        """Run a statement with `STUDY` and these other parameters filled in."""
        return self.connection.execute(statement, {"study": self.study_id, **values})

    def insert(self, table: Table, **values: Any) -> int:
        """Add a row of this study, and return its id."""
        result = self.connection.execute(_insert_into(table), {"study_id": self.study_id, **values})
        assert result.inserted_primary_key
        return int(result.inserted_primary_key[0])

    def insert_many(self, table: Table, rows: Sequence[tuple[Any, ...]]) -> None:
        """Add rows that hold the table's columns in order, but for an automatic id. JSON is text.

        They go straight to the driver, because SQLAlchemy takes longer over each than the database.
        """
        placeholder = "?" if self.connection.dialect.name == "sqlite" else "%s"
        self.connection.exec_driver_sql(_write_insert(table, placeholder), rows)

    def change(self, table: Table, row_id: int, **values: Any) -> None:
        """Set some columns of the row with this id."""
        self.connection.execute(_update_by_id(table), {"row": row_id, **values})


@cache
def _insert_into(table: Table) -> Insert:
    return table.insert()


@cache
def _write_insert(table: Table, placeholder: str) -> str:
    names = [column.name for column in table.c if column is not table.autoincrement_column]
    values = [placeholder] * len(names)
    return f"INSERT INTO {table.name} ({', '.join(names)}) VALUES ({', '.join(values)})"


@cache
def _update_by_id(table: Table) -> Update:
    return table.update().where(table.c.id == bindparam("row"))


@cache
def _adapter(record_type: Any) -> TypeAdapter[Any]:
    return TypeAdapter(record_type)


def to_json(record: Any) -> Any:
    """Return a dataclass, or None, as the plain values that a JSON column takes."""
    record_type: Any = type(record)
    return _adapter(record_type).dump_python(record, mode="json")


def from_json(record_type: type[RecordT], value: Any) -> RecordT:
    """Return the dataclass that `to_json` gave this value for."""
    hashable_type: Any = record_type
    record: RecordT = _adapter(hashable_type).validate_python(value)
    return record

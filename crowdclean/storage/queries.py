"""What the groups of queries share."""

from functools import cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import BindParameter, Connection, Executable, Result, Table, Update, bindparam

STUDY: BindParameter[int] = bindparam("study")  # `Queries.run` fills it in.


class Queries:
    """Queries about one study, within one transaction.

    Those that run for every request are built once, at import: building one costs more than running it.
    """

    def __init__(self, connection: Connection, study_id: int) -> None:
        self.connection, self.study_id = connection, study_id

    def run(self, statement: Executable, **values: Any) -> Result[*tuple[Any, ...]]:
        return self.connection.execute(statement, {"study": self.study_id, **values})

    def insert(self, table: Table, **values: Any) -> int:
        """Add a row of this study, and give its id."""
        key = self.connection.execute(
            table.insert(), {"study_id": self.study_id, **values}
        ).inserted_primary_key
        assert key
        return int(key[0])

    def change(self, table: Table, row_id: int, **values: Any) -> None:
        self.connection.execute(_update_by_id(table), {"row": row_id, **values})


@cache
def _update_by_id(table: Table) -> Update:
    return table.update().where(table.c.id == bindparam("row"))


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_json(record: object) -> Any:
    return None if record is None else _adapter(type(record)).dump_python(record, mode="json")  # type: ignore[arg-type]


def from_json(kind: Any, value: Any) -> Any:
    return _adapter(kind).validate_python(value)

"""The ids by which documents lead back to their file."""

import re
from collections.abc import Iterator

from crowdclean.core.notes import Note
from crowdclean.data.documents import MAX_NAME, tidy
from crowdclean.data.table import Table

_ID_WORDS = {"id", "uid", "uuid", "guid", "identifier", "rowid", "userid"}
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")


def read_ids(table: Table) -> list[str]:
    """Return the `id` column if it tells the rows apart, or else the rows' numbers in the file."""
    numbers = map(table.get_number, range(len(table.rows)))
    return read_distinct(table, "id") or list(map(str, numbers))


def read_distinct(table: Table, column: str) -> list[str] | None:
    """Return a column's cells if it exists and gives each row a short name of its own."""
    if table.find(column) is None:
        return None
    ids = [tidy(cell) for cell in table.cells(column)]
    if len(set(ids) - {""}) == len(ids) and max(map(len, ids)) <= MAX_NAME:
        return ids
    return None


def describe_ids(table: Table) -> Iterator[Note]:
    """Yield a note if the table has a column `id` that cannot name its documents."""
    if table.find("id") is not None and read_distinct(table, "id") is None:
        yield Note(
            f"{table.source}: the column 'id' has repeated, empty or overlong values, "
            "so documents are named by their rows' numbers, from 1."
        )


def split_name(column: str) -> list[str]:
    """Return the words of a column's name in lower case, such as "passenger" and "id"."""
    return [word.lower() for word in _WORD_BREAK.split(column) if word]


def is_id_name(column: str) -> bool:
    """Return whether a column is called like "id", "PassengerId" or "id_client"."""
    words = split_name(column)
    return not _ID_WORDS.isdisjoint(words[:1] + words[-1:])

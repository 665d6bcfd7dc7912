"""Reading the rows of a table, and lists of its columns."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from crowdclean.core.documents import Document
from crowdclean.core.errors import DataError
from crowdclean.data.documents import MAX_NAME, tidy
from crowdclean.data.formats import read_table
from crowdclean.data.ids import read_ids
from crowdclean.data.lists import strip_bullet
from crowdclean.data.table import Table, normalise_name
from crowdclean.data.unlabelled import names_a_file
from crowdclean.modalities.table.id_columns import is_id_column
from crowdclean.settings import Data


def list_feature_columns(table: Table, data: Data) -> list[str]:
    """Return the columns that a model may use: all but label, domain, ids and ignored ones.

    Raises:
        DataError: The study file names a column that the table lacks, no column is left, or a
            name is too long.
    """
    for name in (*data.ignore, *data.include, *data.categorical):
        table.cells(name)  # Refuses a column that the file lacks.
    left_out = find_id_columns(table, data)
    columns = [column for column in _list_candidates(table, data) if column not in left_out]
    if left_out and not columns:
        raise DataError(f"{table.source}: no column is left. {describe_id_columns(left_out)}")
    if not columns or max(map(len, columns)) > MAX_NAME:
        raise DataError(
            f"{table.source}: it needs columns beside the label, "
            f"named in up to {MAX_NAME} characters."
        )
    return columns


def find_id_columns(table: Table, data: Data) -> list[str]:
    """Return the columns that look like ids, and that the study file does not ask for."""
    if data.dataset:
        return []  # Its columns are all meant, and one may be a planted leak.
    asked_for = set(map(normalise_name, (*data.include, *data.categorical)))
    found = []
    for column in _list_candidates(table, data):
        if normalise_name(column) not in asked_for and is_id_column(column, table.cells(column)):
            found.append(column)
    return found


def describe_id_columns(columns: Sequence[str]) -> str:
    """Return the sentences which say that these columns are left out, and how to use one."""
    return (
        f"Left out for looking like an id: {', '.join(columns)}. "
        "To use such a column, list it under include in [data]."
    )


def _list_candidates(table: Table, data: Data) -> list[str]:
    unused = set(map(normalise_name, ["", data.label, data.domain or "", *data.ignore]))
    return [column for column in table.columns if normalise_name(column) not in unused]


def read_rows(table: Table, columns: Sequence[str]) -> list[Document]:
    """Return each row's cells in these columns."""
    cells_by_column = [table.cells(column) for column in columns]
    rows: list[Document] = []
    for cells in zip(*cells_by_column, strict=True):
        rows.append(dict(zip(columns, map(tidy, cells), strict=True)))
    return rows


def read_unlabelled_rows(given: str, data: Data) -> tuple[list[str], list[Document]]:
    """Return the ids and the rows of a file."""
    if not names_a_file(given):
        raise DataError(
            f"{given[:60]}: there is no such file. "
            "This study's documents are rows, so give a table."
        )
    table = read_table(Path(given), sheet=data.sheet, encoding=data.encoding)
    named_columns = [column for column in table.columns if column]
    return read_ids(table), read_rows(table, named_columns)


def find_listed_columns(lines: Iterable[str], columns: Sequence[str]) -> set[str]:
    """Return the columns that a list names, whatever its case, bullets, quotes and separators."""
    listed = set()
    for line in map(strip_bullet, lines):
        # The whole line counts too, because a column's name may hold a separator.
        for entry in [line, *re.split(r"[,;\t]", line)]:
            listed.add(normalise_name(entry.strip(" \"'")))
    return {column for column in columns if normalise_name(column) in listed}

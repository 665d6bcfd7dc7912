"""Reading documents that have a text and columns."""

from dataclasses import replace

from crowdclean.core.documents import Document, Split
from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note
from crowdclean.data.documents import MAX_NAME
from crowdclean.data.table import Table, normalise_name
from crowdclean.modalities.mixed.documents import TEXT, get_cells, mark_column, unmark_column
from crowdclean.modalities.table.columns import describe_types, find_types
from crowdclean.modalities.table.reading import read_rows
from crowdclean.modalities.text.reading import read_texts
from crowdclean.settings import Data


def read_documents(table: Table, data: Data) -> list[Document]:
    """Return the document in each row of a file.

    Raises:
        DataError: It lacks a column, or `columns` names one that has another job.
    """
    _require_free_columns(table, data)
    documents: list[Document] = []
    for text, row in zip(read_texts(table, data), read_rows(table, data.columns), strict=True):
        assert isinstance(row, dict)
        cells = {mark_column(column): cell for column, cell in row.items()}
        documents.append({TEXT: str(text), **cells})
    return documents


def take_plain_rows(split: Split) -> Split:
    """Return the split as a table's rows, whose columns are named as in the researcher's files."""
    rows: list[Document] = []
    for document in split.contents:
        rows.append({unmark_column(name): cell for name, cell in get_cells(document).items()})
    return replace(split, contents=tuple(rows))


def describe_columns(train: Split, data: Data) -> list[Note]:
    """Return what `check` says about the type of each column."""
    rows = take_plain_rows(train).contents
    return list(describe_types(rows, find_types(rows, data), data))


def _require_free_columns(table: Table, data: Data) -> None:
    jobs = {data.text: "the text", data.label: "the label", data.domain or "": "the domain"}
    taken = {normalise_name(column): job for column, job in jobs.items()}
    for column in data.columns:
        if job := taken.get(normalise_name(column)):
            raise DataError(f"data.columns: {column!r} is {job}. Take it off the list.")
        if len(mark_column(column)) > MAX_NAME:
            raise DataError(f"{table.source}: the name {column[:60]!r} is too long. Shorten it.")
        taken[normalise_name(column)] = "listed twice"

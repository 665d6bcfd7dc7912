"""Telling a table's numbers from its categories."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from crowdclean.core.documents import Document
from crowdclean.core.errors import DataError
from crowdclean.data.table import Table, normalise_name
from crowdclean.settings import Data

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}
# A number as people write it, such as "$1,200" or "(15%)". It shows what a column is meant to hold.
_WRITTEN_NUMBER = re.compile(r"[-+−(]?[$€£]?\s?\d[\d.,'\s]*\s?[%$€£)]?")
_SWAP_MARKS = str.maketrans(",.", ".,")


def is_missing(cell: str) -> bool:
    """Return whether a cell is blank or says that its number is missing, as "n/a" does."""
    return cell.strip().lower() in _MISSING


def parse_number(cell: str, decimal: str) -> float | None:
    """Return a cell's number: NaN if it is missing, and None if the cell holds anything else.

    Args:
        cell: The cell as it was typed.
        decimal: The decimal mark, "." or ",". A cell with the other mark is not a number.
    """
    if is_missing(cell):
        return float("nan")
    cell = cell.strip().replace("−", "-")
    if decimal == ",":
        cell = cell.translate(_SWAP_MARKS)
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell)


def list_cells(records: Sequence[Document], column: str) -> list[str]:
    """Return one column's cells in these rows."""
    return [record[column] for record in records if isinstance(record, dict)]


def find_numeric(records: Sequence[Document], data: Data) -> list[str]:
    """Return the columns that are meant as numbers: nine in ten filled cells look like one.

    A column that the study file lists as categorical is never among them.
    """
    categorical = set(map(normalise_name, data.categorical))
    numeric = []
    for column in records[0]:
        if normalise_name(column) in categorical:
            continue
        filled = list(filterfalse(is_missing, list_cells(records, column)))
        n_numbers = sum(map(_looks_like_number, filled))
        if filled and n_numbers >= 0.9 * len(filled):
            numeric.append(column)
    return numeric


def _looks_like_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _WRITTEN_NUMBER.fullmatch(cell))


def require_numbers(table: Table, columns: Sequence[str], decimal: str) -> None:
    """Raise a `DataError` for the first cell of these columns that is neither number nor gap."""
    for column in columns:
        for row, cell in enumerate(table.cells(column)):
            if parse_number(cell, decimal) is None:
                raise DataError(
                    f"{table.locate(row)}: {cell!r} in {column!r} is not a plain number. "
                    "Correct it; or under [data], set the decimal mark "
                    f'(now decimal = "{decimal}") or list the column as categorical.'
                )


def find_id_columns(records: Sequence[Document], columns: Sequence[str]) -> list[str]:
    """Return the columns that differ in nearly every row, and are not measurements."""
    found = []
    for column in columns:
        cells = list_cells(records, column)
        is_nearly_unique = len(set(cells)) > 0.9 * len(cells)
        has_decimals = "." in "".join(cells[:20])
        if is_nearly_unique and not has_decimals:
            found.append(column)
    return found

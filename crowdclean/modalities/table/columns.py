"""Telling a table's numbers from its categories."""

import re
from collections.abc import Sequence

from crowdclean.core.documents import Content
from crowdclean.core.errors import DataError
from crowdclean.data.table import Table, loosely
from crowdclean.settings import Data

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}
_WRITTEN_NUMBER = re.compile(r"[-+−(]?[$€£]?\s?\d[\d.,'\s]*\s?[%$€£)]?")


def is_missing(cell: str) -> bool:
    """Whether a cell of a column of numbers holds none."""
    return cell.strip().lower() in _MISSING


def parse_number(cell: str, decimal: str) -> float | None:
    """A cell's number: NaN if it is missing, None if it holds anything else."""
    if is_missing(cell):
        return float("nan")
    cell = cell.strip().replace("−", "-")
    if decimal == ",":
        cell = cell.translate({ord(","): ".", ord("."): ","})
    return float(cell) if _NUMBER.fullmatch(cell) else None


def find_numeric(records: Sequence[Content], data: Data) -> list[str]:
    """The columns that are meant as numbers: nine in ten of their filled cells look like one."""
    rows = [record for record in records if isinstance(record, dict)]
    categorical = {loosely(name) for name in data.categorical}
    numeric = []
    for column in rows[0]:
        cells = [row[column] for row in rows if not is_missing(row[column])]
        n_numbers = sum(
            bool(_NUMBER.fullmatch(cell) or _WRITTEN_NUMBER.fullmatch(cell)) for cell in cells
        )
        if cells and n_numbers >= 0.9 * len(cells) and loosely(column) not in categorical:
            numeric.append(column)
    return numeric


def require_numbers(table: Table, columns: Sequence[str], decimal: str) -> None:
    """Refuse a cell that cannot be read in a column of numbers."""
    for column in columns:
        for row, cell in enumerate(table.cells(column)):
            if parse_number(cell, decimal) is None:
                raise DataError(
                    f"{table.locate(row)}: {cell!r} in {column!r} is not a plain number. Correct it; or under "
                    f'[data], set the decimal mark (now decimal = "{decimal}") or list the column as categorical.'
                )


def find_id_columns(records: Sequence[Content], columns: Sequence[str]) -> list[str]:
    """Return the columns that differ in nearly every row, and are not measurements."""
    rows = [record for record in records if isinstance(record, dict)]
    found = []
    for column in columns:
        cells = [row[column] for row in rows]
        is_nearly_unique = len(set(cells)) > 0.9 * len(cells)
        has_decimals = "." in "".join(cells[:20])
        if is_nearly_unique and not has_decimals:
            found.append(column)
    return found

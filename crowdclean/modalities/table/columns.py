"""Telling a table's numbers and dates from its categories, and reading them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TypeVar

from crowdclean.core.documents import Document
from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.table import Table, choose_spellings, normalise_name
from crowdclean.modalities.table.cells import is_missing, looks_like_number, parse_number
from crowdclean.modalities.table.dates import find_order, looks_like_date, parse_date
from crowdclean.settings import Data

T = TypeVar("T")

_MOST_ODD_SHARE = 0.1
_MOST_ODD_VALUES = 3
_LEAST_VALUES_BESIDE_ODD = 10
_N_GAP_WORDS_NAMED = 5


@dataclass(frozen=True)
class ColumnTypes:
    """The columns that do not hold categories.

    Attributes:
        numbers: The columns of numbers.
        dates: For each column of dates, whether the day or the month comes first, if it is known.
    """

    numbers: list[str]
    dates: dict[str, str | None]

    def holds_categories(self, column: str) -> bool:
        """Return whether a column holds neither numbers nor dates."""
        return column not in self.numbers and column not in self.dates


def list_cells(records: Sequence[Document], column: str) -> list[str]:
    """Return one column's cells in these rows."""
    return [record[column] for record in records if isinstance(record, dict)]


def find_types(records: Sequence[Document], data: Data) -> ColumnTypes:
    """Return the columns that are meant as numbers or dates, unless listed as categorical."""
    categorical = set(map(normalise_name, data.categorical))
    numbers = []
    dates = {}
    for column in records[0]:
        if normalise_name(column) in categorical:
            continue
        counts = Counter(list_cells(records, column))
        filled = {cell: counts[cell] for cell in counts if not is_missing(cell, data.missing)}
        # A date such as 05.03.2024 also looks like a number with separators.
        if _is_meant_as(looks_like_date, filled):
            dates[column] = data.date_order or find_order(filled)
        elif _is_meant_as(looks_like_number, filled):
            numbers.append(column)
    return ColumnTypes(numbers, dates)


def read_numbers(
    table: Table, column: str, decimal: str, missing: Sequence[str]
) -> list[float | None]:
    """Return a column's numbers, with None for a gap.

    Raises:
        DataError: A cell is neither.
    """
    advice = f'set the decimal mark (now decimal = "{decimal}")'
    parse = partial(parse_number, decimal=decimal)
    return _read_values(table, column, parse, missing, "a plain number", advice)


def read_dates(
    table: Table, column: str, order: str | None, missing: Sequence[str]
) -> list[datetime | None]:
    """Return a column's dates, with None for a gap.

    Raises:
        DataError: A cell is neither, or its day cannot be told from its month.
    """
    what = f"a date with the {order.replace('-', ' ')}" if order else "a clear date"
    advice = 'set date_order to "day-first" or "month-first"'
    return _read_values(table, column, partial(parse_date, order=order), missing, what, advice)


def require_types(table: Table, types: ColumnTypes, data: Data) -> None:
    """Raise a `DataError` for the first cell that is neither of its column's type nor a gap."""
    for column in types.numbers:
        read_numbers(table, column, data.decimal, data.missing)
    for column, order in types.dates.items():
        read_dates(table, column, order, data.missing)


def describe_types(records: Sequence[Document], types: ColumnTypes, data: Data) -> Iterator[Note]:
    """Yield a note for each type that lists its columns."""
    columns: dict[str, list[str]] = {"numbers": [], "dates": [], "categories": []}
    for column in records[0]:
        cells = list_cells(records, column)
        if types.holds_categories(column):
            n_values = write_count(len(choose_spellings(cells)), "value")
            columns["categories"].append(f"{column} ({n_values})")
            continue
        details = filter(None, [types.dates.get(column), _describe_gaps(cells, data)])
        kind = "dates" if column in types.dates else "numbers"
        columns[kind].append(f"{column} ({'; '.join(details)})".removesuffix(" ()"))
    for kind, described in columns.items():
        if described:
            yield Note(f"Columns of {kind}: {', '.join(described)}.")


def _is_meant_as(fits: Callable[[str], bool], counts: Mapping[str, int]) -> bool:
    """Return whether nine in ten cells fit, or many values do and only a few others do not.

    Those few are then refused with their line, which is better than categories in silence.
    """
    odd_counts = []
    most_odd_cells = _MOST_ODD_SHARE * sum(counts.values())
    n_odd_cells = 0
    for cell, count in counts.items():
        if not fits(cell):
            odd_counts.append(count)
            n_odd_cells += count
            if n_odd_cells > most_odd_cells and len(odd_counts) > _MOST_ODD_VALUES:
                return False
    if len(counts) - len(odd_counts) >= _LEAST_VALUES_BESIDE_ODD:
        return True
    return bool(counts) and n_odd_cells <= most_odd_cells


def _read_values(
    table: Table,
    column: str,
    parse: Callable[[str], T | None],
    missing: Sequence[str],
    what: str,
    advice: str,
) -> list[T | None]:
    cells = table.cells(column)
    values: dict[str, T | None] = dict.fromkeys(cells)
    for cell in values:
        if is_missing(cell, missing):
            continue
        values[cell] = parse(cell)
        if values[cell] is None:
            raise DataError(
                f"{table.locate(cells.index(cell))}: {cell[:60]!r} in {column!r} is not {what}. "
                f"Correct it; or under [data], {advice}, list the word under missing if it stands "
                "for a gap, or list the column as categorical."
            )
    return [values[cell] for cell in cells]


def _describe_gaps(cells: Sequence[str], data: Data) -> str | None:
    gaps = {cell: n for cell, n in Counter(cells).items() if is_missing(cell, data.missing)}
    if not gaps:
        return None
    text = f"{write_count(sum(gaps.values()), 'gap')} in train"
    words = sorted(filter(None, gaps))[:_N_GAP_WORDS_NAMED]
    if words:
        text += f", such as {', '.join(map(repr, words))}"
    return text

"""Rows of text cells that remember where they came from."""

import datetime
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, TypeVar

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.words import fold

T = TypeVar("T")

MAX_ROWS = 2_000_000

# A full stop after a word, or ".0" after a whole number.
_STRAY_ENDING = re.compile(r"(?<=\w)\.$|(?<=\d)\.0$")
_EXACT_INTEGERS_BELOW = 1e15  # A larger float may not hold all the digits that were typed.


@dataclass(frozen=True)
class Table:
    """A source's cells as strings. There is always at least one row.

    Attributes:
        source: What messages call the table, such as its file's path.
        columns: The names of the columns.
        rows: The cells of each row, one for each column. A missing value is an empty string.
        locations: Where each row stands in the source, such as "line 12".
    """

    source: str
    columns: list[str]
    rows: list[list[str]]
    locations: list[str]

    def __post_init__(self) -> None:
        if not self.rows:
            raise DataError(f"{self.source}: it holds no documents. Add some.")

    def find(self, name: str) -> int | None:
        """Return the position of a column, or None if there is none of that name.

        An exact match comes first. Without one, case and spacing are ignored.

        Raises:
            DataError: Several columns match equally well.
        """
        matches = _find_all(name, self.columns)
        if not matches:
            matches = _find_all(normalise_name(name), map(normalise_name, self.columns))
        if not matches:
            return None
        if len(matches) > 1:
            raise DataError(
                f"{self.source}: {len(matches)} columns are called {name!r}. Rename all but one."
            )
        return matches[0]

    def cells(self, name: str) -> list[str]:
        """Return one column's cells, in the order of the rows.

        Raises:
            DataError: There is no such column, or more than one.
        """
        position = self.find(name)
        if position is None:
            raise DataError(
                f"{self.source}: there is no column {name!r}. {suggest(name, self.columns)} "
                "Name the columns in the first row, and under [data] in the study file."
            )
        return [row[position] for row in self.rows]

    def locate(self, row: int) -> str:
        """Return where the row at this position came from, such as "train.csv, line 12"."""
        return f"{self.source}, {self.locations[row]}"


def normalise_name(name: str) -> str:
    """Return the form in which names that differ only in case, spacing or underscores are equal."""
    words = fold(name).replace("_", " ").split()
    return " ".join(words)


def as_category(cell: str) -> str:
    """Return the form in which slips of typing make no new class or category.

    "Spam", "spam." and "ＳＰＡＭ" become equal, and so do "1" and "1.0". "01" stays apart from "1".
    """
    folded = fold(unicodedata.normalize("NFKC", cell))
    evenly_spaced = " ".join(folded.split())
    return _STRAY_ENDING.sub("", evenly_spaced)


def choose_spellings(cells: Iterable[str]) -> dict[str, str]:
    """Return each category's commonest spelling, keyed by `as_category`.

    A tie goes to the spelling that sorts first.
    """
    counts = Counter(cells)
    best_first = sorted(counts, key=lambda spelling: (-counts[spelling], spelling))
    # A later entry replaces an earlier one, so the best spelling has to come last.
    return {as_category(spelling): spelling for spelling in reversed(best_first)}


def require_rows(source: str, n_rows: int) -> None:
    """Raise a `DataError` that names the source if it has more than `MAX_ROWS` rows."""
    if n_rows > MAX_ROWS:
        raise DataError(
            f"{source}: it has more than {MAX_ROWS:,} rows, the limit. Use a sample of it."
        )


def write_cell(value: object) -> str:
    """Return a value from a workbook, JSON or a data frame as a person would have typed it.

    A missing value is empty, a whole number has no ".0", and a date has no time of midnight.
    """
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < _EXACT_INTEGERS_BELOW:
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case bytes():
            return value.decode(errors="replace")
    return str(value)


def number_items(unit: str, items: Iterable[T]) -> Iterator[tuple[str, T]]:
    """Yield each item after its location: "row 1", "row 2" and so on, if the unit is "row"."""
    for number, item in enumerate(items, start=1):
        yield f"{unit} {number}", item


def from_records(source: str, records: Iterable[tuple[str, Any]]) -> Table:
    """Return a table with a column for every key, in order of first appearance.

    Args:
        source: What messages call the table.
        records: Each record's location and its mapping. A key that it lacks is an empty cell.

    Raises:
        DataError: There are no records or too many, or one of them is not a mapping.
    """
    mappings: list[Mapping[str, Any]] = []
    locations = []
    for location, record in records:
        if not isinstance(record, Mapping):
            raise DataError(
                f"{source}, {location}: {str(record)[:40]!r} is not a record. "
                'Write it as {"text": "...", "label": "..."}.'
            )
        mappings.append(record)
        locations.append(location)
        require_rows(source, len(mappings))
    keys = list(dict.fromkeys(chain.from_iterable(mappings)))
    rows = [_write_row(map(mapping.get, keys)) for mapping in mappings]
    columns = [str(key).strip() for key in keys]
    return Table(source, columns, rows, locations)


def from_frame(source: str, frame: Any) -> Table:
    """Return the table in a pandas DataFrame. Rows are located by their labels in its index."""
    require_rows(source, len(frame))
    # pandas has several markers for a missing value, and all of them become None.
    values = frame.astype(object).where(frame.notna(), None)
    rows = [_write_row(row) for row in values.itertuples(index=False)]
    columns = [str(column) for column in frame.columns]
    locations = [f"row {label}" for label in frame.index]
    return Table(source, columns, rows, locations)


def _write_row(values: Iterable[object]) -> list[str]:
    return [write_cell(value) for value in values]


def _find_all(name: str, columns: Iterable[str]) -> list[int]:
    return [position for position, column in enumerate(columns) if column == name]

"""Rows of text cells that remember where they came from."""

import datetime
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.words import fold

MAX_ROWS = 2_000_000


@dataclass(frozen=True)
class Table:
    """A file's cells as strings. `locations[i]` says where row i stands, such as "line 12"."""

    source: str
    columns: list[str]
    rows: list[list[str]]
    locations: list[str]

    def __post_init__(self) -> None:
        if not self.rows:
            raise DataError(f"{self.source}: it holds no documents. Add some.")

    def find(self, name: str) -> int | None:
        """The position of a column, ignoring case and spacing unless that leaves a choice."""
        exact = [i for i, column in enumerate(self.columns) if column == name]
        found = exact or [
            i for i, column in enumerate(self.columns) if loosely(column) == loosely(name)
        ]
        if len(found) > 1:
            raise DataError(
                f"{self.source}: {len(found)} columns are called {name!r}. Rename all but one."
            )
        return found[0] if found else None

    def cells(self, name: str) -> list[str]:
        """One column's cells."""
        position = self.find(name)
        if position is None:
            raise DataError(
                f"{self.source}: there is no column {name!r}. {suggest(name, self.columns)} "
                "Name the columns in the first row, and under [data] in the study file."
            )
        return [row[position] for row in self.rows]

    def locate(self, row: int) -> str:
        return f"{self.source}, {self.locations[row]}"


def loosely(name: str) -> str:
    """The form in which names that differ only in case or spacing are equal."""
    return " ".join(fold(name).replace("_", " ").split())


def as_category(cell: str) -> str:
    """The form in which "Spam", "spam." and "ＳＰＡＭ" are one class or category, as are "1" and "1.0"."""
    typed = " ".join(fold(unicodedata.normalize("NFKC", cell)).split())
    return re.sub(r"(?<=\w)\.$|(?<=\d)\.0$", "", typed)


def choose_spellings(cells: Iterable[str]) -> dict[str, str]:
    """Each category's commonest spelling, by `as_category`; in a tie, the one that sorts first."""
    counts = Counter(cells)
    ranked = sorted(counts, key=lambda spelling: (-counts[spelling], spelling))
    return {as_category(spelling): spelling for spelling in reversed(ranked)}


def require_rows(source: str, n_rows: int) -> None:
    if n_rows > MAX_ROWS:
        raise DataError(
            f"{source}: it has more than {MAX_ROWS:,} rows, the limit. Use a sample of it."
        )


def write_cell(value: object) -> str:
    """A typed value from a workbook, JSON or a data frame, as a person would have typed it."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
        case bytes():
            return value.decode(errors="replace")
    return str(value)


def from_records(source: str, records: Iterable[tuple[str, Any]]) -> Table:
    """A table from (location, mapping) pairs. A key that a record lacks is an empty cell."""
    kept: list[Mapping[str, Any]] = []
    locations = []
    for location, record in records:
        if not isinstance(record, Mapping):
            example = '{"text": "...", "label": "..."}'
            raise DataError(
                f"{source}, {location}: {str(record)[:40]!r} is not a record. Write it as {example}."
            )
        kept.append(record)
        locations.append(location)
        require_rows(source, len(kept))
    columns = list(dict.fromkeys(key for record in kept for key in record))
    rows = [[write_cell(record.get(column)) for column in columns] for record in kept]
    return Table(source, [str(column).strip() for column in columns], rows, locations)


def from_frame(source: str, frame: Any) -> Table:
    """A table from a pandas DataFrame."""
    require_rows(source, len(frame))
    cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
    rows = [[write_cell(cell) for cell in row] for row in cells]
    return Table(
        source, [str(column) for column in frame.columns], rows, [f"row {n}" for n in frame.index]
    )


def find_header(grid: Sequence[Sequence[str]], wanted: Sequence[str]) -> int:
    """The row that names the columns, below any title: the first with the wanted names, or else the first full one."""
    names = {loosely(name) for name in wanted}
    for number, row in enumerate(grid):
        if names and names <= {loosely(cell) for cell in row if len(cell) < 200}:
            return number
    n_filled = [sum(bool(cell.strip()) for cell in row) for row in grid]
    usual = sorted(n for n in n_filled if n)[sum(map(bool, n_filled)) // 2] if any(n_filled) else 0
    # A data frame's index is saved under an empty heading.
    return next((i for i, n in enumerate(n_filled) if n + (n > 1 and not grid[i][0]) >= usual), 0)


def from_grid(source: str, grid: Iterable[tuple[str, list[str]]], wanted: Sequence[str]) -> Table:
    """A table from (location, cells) pairs, without the title above the header or blank rows."""
    filled = []
    for location, row in grid:
        if any(cell.strip() for cell in row):
            filled.append((location, row))
            require_rows(source, len(filled) - 1)
    if not filled:
        raise DataError(f"{source}: it is empty. Add a row of column names and the documents.")
    start = find_header([row for _, row in filled[:50]], wanted)
    columns = [cell.strip() for cell in filled[start][1]]
    while not columns[-1]:
        columns.pop()
    for location, row in filled[start + 1 :]:
        if any(cell.strip() for cell in row[len(columns) :]):
            raise DataError(
                f"{source}, {location}: it has {len(row)} cells under {len(columns)} column names. "
                "Put double quotes round a text that holds the separator, or name the extra column."
            )
    rows = [(row + [""] * len(columns))[: len(columns)] for _, row in filled[start + 1 :]]
    return Table(source, columns, rows, [location for location, _ in filled[start + 1 :]])

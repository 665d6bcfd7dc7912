"""Rows of text cells that remember where they came from."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.notes import Note
from crowdclean.core.words import fold

MAX_ROWS = 2_000_000

# A full stop after a word, or ".0" after a whole number.
_STRAY_ENDING = re.compile(r"(?<=\w)\.$|(?<=\d)\.0$")


@dataclass(frozen=True)
class Table:
    """A source's cells as strings. There is always at least one row.

    Attributes:
        source: What messages call the table, such as its file's path.
        columns: The names of the columns.
        rows: The cells of each row, one for each column. A missing value is an empty string.
        locations: Where each row stands in the source, such as "line 12".
        notes: What `check` says about how the source was read.
        numbers: Each row's number among the source's rows, from 1, if some have been left out.
        is_folder: Whether the rows are files, whose labels are their folders' names.
    """

    source: str
    columns: list[str]
    rows: list[list[str]]
    locations: list[str]
    notes: tuple[Note, ...] = ()
    numbers: Sequence[int] = ()
    is_folder: bool = False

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

    def get_number(self, row: int) -> int:
        """Return the number that the row at this position had in the whole source, from 1."""
        return self.numbers[row] if self.numbers else row + 1

    def take(self, rows: Sequence[int]) -> "Table":
        """Return the rows at these positions, which keep their locations and numbers."""
        return replace(
            self,
            rows=[self.rows[row] for row in rows],
            locations=[self.locations[row] for row in rows],
            numbers=[self.get_number(row) for row in rows],
        )

    def add_note(self, note: Note) -> "Table":
        """Return the same table with one more note."""
        return replace(self, notes=(*self.notes, note))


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


def require_rows(source: object, n_rows: int) -> None:
    """Raise a `DataError` that names the source if it has more than `MAX_ROWS` rows."""
    if n_rows > MAX_ROWS:
        raise DataError(
            f"{source}: it has more than {MAX_ROWS:,} rows, the limit. Use a sample of it."
        )


def _find_all(name: str, columns: Iterable[str]) -> list[int]:
    return [position for position, column in enumerate(columns) if column == name]

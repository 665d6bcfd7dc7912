"""Making a table of typed values, such as JSON records or a DataFrame."""

import datetime
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, TypeVar

from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.table import Table, normalise_name, require_rows

T = TypeVar("T")

_EXACT_INTEGERS_BELOW = 1e15  # A larger float may not hold all the digits that were typed.
_MANY_KEYS = 100
_RARE_SHARE = 0.01


class SeveralValues(str):
    """A cell that was a list or an object, and so cannot be a label."""

    __slots__ = ()


def write_cell(value: object) -> str:
    """Return a value from a workbook, JSON or a data frame as a person would have typed it.

    A missing value is empty, a whole number has no ".0", and a date has no time of midnight. A
    list of one item is that item.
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
        case list() | tuple() | set() if len(value) <= 1:
            return write_cell(next(iter(value), None))
        case list() | tuple() | set() | dict():
            return SeveralValues(value)
    if getattr(value, "ndim", 0):  # A list in a DataFrame may be a NumPy array.
        return write_cell(value.tolist())  # type: ignore[attr-defined]
    return str(value)


def number_items(unit: str, items: Iterable[T]) -> Iterator[tuple[str, T]]:
    """Yield each item after its location: "row 1", "row 2" and so on, if the unit is "row"."""
    for number, item in enumerate(items, start=1):
        yield f"{unit} {number}", item


def from_records(
    source: str, records: Iterable[tuple[str, Any]], wanted: Sequence[str] = ()
) -> Table:
    """Return a table with a column for every key, in order of first appearance.

    Args:
        source: What messages call the table.
        records: Each record's location and its mapping. A key that it lacks is an empty cell.
        wanted: Keys that become columns however rare they are.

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

    key_counts = Counter(chain.from_iterable(mappings))
    keys = _choose_keys(key_counts, len(mappings), wanted)
    rows = [_write_row(map(mapping.get, keys)) for mapping in mappings]
    table = Table(source, [str(key).strip() for key in keys], rows, locations)
    if len(keys) == len(key_counts):
        return table
    n_rare = write_count(len(key_counts) - len(keys), "key")
    text = f"{source}: left out {n_rare} that fewer than {_RARE_SHARE:.0%} of the records have."
    return table.add_note(Note(text, is_guess=True))


def from_frame(source: str, frame: Any) -> Table:
    """Return the table in a pandas DataFrame. Rows are located by their labels in its index."""
    require_rows(source, len(frame))
    # pandas has several markers for a missing value, and all of them become None.
    values = frame.astype(object).where(frame.notna(), None)
    rows = [_write_row(row) for row in values.itertuples(index=False)]
    columns = [str(column) for column in frame.columns]
    locations = [f"row {label}" for label in frame.index]
    return Table(source, columns, rows, locations)


def _choose_keys(counts: Counter[str], n_records: int, wanted: Sequence[str]) -> list[str]:
    """Return all keys or, of very many, those that are not rare.

    A column for each key of records that bring ever new ones would take quadratic time and memory.
    """
    if len(counts) <= _MANY_KEYS:
        return list(counts)
    wanted_names = set(map(normalise_name, wanted))
    keys = []
    for key, count in counts.items():
        if count >= _RARE_SHARE * n_records or normalise_name(str(key)) in wanted_names:
            keys.append(key)
    return keys


def _write_row(values: Iterable[object]) -> list[str]:
    return [write_cell(value) for value in values]

"""Dropping the column names where they recur, as they do in files that were joined."""

from collections.abc import Sequence

from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.table import Table, normalise_name

_MOST_PADDING = 10  # Characters of space or quotes round a name.


def drop_repeated_headers(table: Table, wanted: Sequence[str]) -> Table:
    """Return the table without rows that repeat all column names, or the two wanted ones.

    Raises:
        DataError: A row repeats the names in another order, so the rows under it are shifted.
    """
    names = _choose_names(table, wanted)
    if len(names) < 2:  # A single cell may equal its column's name by chance.
        return table
    repeats = set()
    for row in _find_candidates(table, names):
        found = {position: _read_name(table.rows[row][position]) for position in names}
        if found == names:
            repeats.add(row)
        elif set(found.values()) == set(names.values()):
            raise DataError(
                f"{table.locate(row)}: the column names recur in another order. "
                "Give all rows the same order of columns, and remove this one."
            )
    if not repeats:
        return table
    text = (
        f"{table.source}: left out {write_count(len(repeats), 'row')} with the column names "
        f"again, from {table.locations[min(repeats)]}."
    )
    kept = [row for row in range(len(table.rows)) if row not in repeats]
    return table.take(kept).add_note(Note(text, is_guess=True))


def _choose_names(table: Table, wanted: Sequence[str]) -> dict[int, str]:
    """Return the names that make a row a header, by their columns' positions."""
    names = {}
    for position, column in enumerate(table.columns):
        # A DataFrame's default names are numbers, and a row of numbers is no header.
        if column and not column.isdigit():
            names[position] = normalise_name(column)
    wanted_names = set(map(normalise_name, wanted))
    chosen = {position: name for position, name in names.items() if name in wanted_names}
    return chosen if len(chosen) > 1 else names


def _find_candidates(table: Table, names: dict[int, str]) -> list[int]:
    """Return the rows with a name in the last of these columns, reading each value only once."""
    position = max(names)
    longest = max(map(len, table.columns)) + _MOST_PADDING
    short_cells = {cells[position] for cells in table.rows if len(cells[position]) <= longest}
    known = set(names.values())
    spellings = {cell for cell in short_cells if _read_name(cell) in known}
    return [row for row, cells in enumerate(table.rows) if cells[position] in spellings]


def _read_name(cell: str) -> str:
    # A joined file's byte order mark stands before its first name, and keeps that name's quotes.
    return normalise_name(cell.strip('\ufeff" '))

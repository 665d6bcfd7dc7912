"""Finding the table in a grid of cells, which may have a title above it and blank rows in it."""

from collections.abc import Iterable, Sequence
from statistics import median_high

from crowdclean.core.errors import DataError
from crowdclean.core.notes import write_count
from crowdclean.data.table import Table, normalise_name, require_rows

N_TOP_ROWS = 50  # The header is looked for among this many rows.

_LONGEST_NAME = 199  # A longer cell is a document, and would be slow to compare.


def has_names(row: Iterable[str], wanted: Sequence[str]) -> bool:
    """Return whether the row has a cell for every wanted name, ignoring case and spacing."""
    names = {normalise_name(cell) for cell in row}
    return names.issuperset(map(normalise_name, wanted))


def find_header(grid: Sequence[Sequence[str]], wanted: Sequence[str]) -> int:
    """Return the position of the row that names the columns.

    That is the first row with all the wanted names. Failing that, it is the first row with as many
    filled cells as is usual in the grid, which passes over a title.
    """
    if wanted:
        for position, row in enumerate(grid):
            short_cells = [cell for cell in row if len(cell) <= _LONGEST_NAME]
            if has_names(short_cells, wanted):
                return position
    return _find_first_full_row(grid)


def from_grid(source: str, grid: Iterable[tuple[str, list[str]]], wanted: Sequence[str]) -> Table:
    """Return the table in a grid, without blank rows or anything above the header.

    Args:
        source: What messages call the grid, such as its file's path.
        grid: Each row's location and cells.
        wanted: Column names that help to find the header.

    Raises:
        DataError: There are no rows or too many, or a row is not as wide as the header.
    """
    locations, rows = _drop_blank_rows(source, grid)
    if not rows:
        raise DataError(f"{source}: it is empty. Add a row of column names and the documents.")
    header_position = find_header(rows[:N_TOP_ROWS], wanted)
    columns = [cell.strip() for cell in rows[header_position]]
    while not columns[-1]:
        columns.pop()

    body = slice(header_position + 1, None)
    fitted_rows = []
    for location, row in zip(locations[body], rows[body], strict=True):
        if len(row) != len(columns):
            _require_fit(f"{source}, {location}", row, len(columns))
            row = row[: len(columns)]
        fitted_rows.append(row)
    return Table(source, columns, fitted_rows, locations[body])


def _require_fit(place: str, row: Sequence[str], n_columns: int) -> None:
    """Refuse a row that lacks cells, or has a filled one past the last column."""
    names = write_count(n_columns, "column name")
    problem = f"{place}: it has {write_count(len(row), 'cell')} under {names}"
    if len(row) < n_columns:
        raise DataError(
            f"{problem}, and begins {row[0][:40]!r}. Add a separator for each empty cell, put "
            "double quotes round a text of several lines, or remove the line."
        )
    extra = [cell for cell in row[n_columns:] if cell.strip()]
    if extra:
        raise DataError(
            f"{problem}, so {extra[0][:40]!r} is in no column. Remove it, name its column, or put "
            "double quotes round a text that holds the separator."
        )


def _find_first_full_row(grid: Sequence[Sequence[str]]) -> int:
    widths = [_count_filled(row) for row in grid]
    if not any(widths):
        return 0
    usual_width = median_high(width for width in widths if width)
    for position, width in enumerate(widths):
        if width > 1 and not grid[position][0]:
            width += 1  # A data frame's index is saved under an empty heading.
        if width >= usual_width:
            return position
    return 0


def _drop_blank_rows(
    source: str, grid: Iterable[tuple[str, list[str]]]
) -> tuple[list[str], list[list[str]]]:
    """Return the locations of the rows that hold something, and those rows."""
    locations = []
    rows = []
    for location, row in grid:
        if not _is_blank(row):
            locations.append(location)
            rows.append(row)
            require_rows(source, len(rows) - 1)  # The header does not count.
    return locations, rows


def _count_filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _is_blank(cells: Sequence[str]) -> bool:
    return not any(map(str.strip, cells))

"""Reading Excel and OpenDocument workbooks."""

import io
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, CellError

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.files import read_bytes, require_size
from crowdclean.data.grid import N_TOP_ROWS, from_grid, has_names
from crowdclean.data.limits import require_compact_sheets
from crowdclean.data.records import number_items, write_cell
from crowdclean.data.table import Table

_Grid = list[tuple[str, list[str]]]  # The location and the cells of each row that is not empty.


def read_workbook(path: Path, wanted: Sequence[str], sheet: str | None) -> Table:
    """Return the table on one sheet of a workbook.

    Args:
        path: The file.
        wanted: Column names that help to find the sheet and the header.
        sheet: The sheet's name. Without it, the sheet with the wanted names is read.

    Raises:
        DataError: The file is not a workbook, the sheet is missing, or several sheets would do.
    """
    try:
        grids = _read_sheets(path, sheet)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{path}: it is not a workbook that can be read ({error}). Save it again as .xlsx."
        ) from None
    grid = grids[_choose_sheet(path, grids, wanted)]
    return from_grid(str(path), grid, wanted)


def _read_sheets(path: Path, sheet: str | None) -> dict[str, _Grid]:
    """Return the cells of the named sheet, or else of every sheet, by the sheet's name."""
    book = _open_workbook(path)
    if sheet is None:
        return {name: _read_sheet(book, name) for name in book.sheet_names}
    if sheet not in book.sheet_names:
        raise DataError(f"{path}: there is no sheet {sheet!r}. {suggest(sheet, book.sheet_names)}")
    return {sheet: _read_sheet(book, sheet)}


def _open_workbook(path: Path) -> CalamineWorkbook:
    content = io.BytesIO(read_bytes(path))
    if zipfile.is_zipfile(content):
        archive = zipfile.ZipFile(content)
        require_size(path, sum(member.file_size for member in archive.infolist()))
        require_compact_sheets(path, archive)
    content.seek(0)
    return CalamineWorkbook.from_filelike(content)


def _read_sheet(book: CalamineWorkbook, name: str) -> _Grid:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return []
    grid = []
    rows: Iterable[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for location, row in number_items("row", rows):
        if row.count("") < len(row):
            grid.append((location, list(map(_write_workbook_cell, row))))
    return grid


def _write_workbook_cell(value: object) -> str:
    if isinstance(value, CellError):
        return value.value  # Such as "#NAME?", which must not pass for an empty cell.
    return write_cell(value)


def _choose_sheet(path: Path, grids: dict[str, _Grid], wanted: Sequence[str]) -> str:
    """Return the sheet with the wanted names, or else the first with a table, or else the first."""
    with_table = []
    with_names = []
    for name, grid in grids.items():
        top_rows = [row for _, row in grid[:N_TOP_ROWS]]
        is_table = any(_has_several_cells(row) for row in top_rows)
        if is_table:
            with_table.append(name)
        # Texts without labels may be a single column, which only its name tells from a note.
        if (is_table or wanted) and any(has_names(row, wanted) for row in top_rows):
            with_names.append(name)
    if len(with_names) > 1:
        raise DataError(
            f"{path}: the sheets {with_names} could each hold the documents. "
            "Name one as sheet under [data]."
        )
    candidates = with_names or with_table or list(grids)
    return candidates[0]


def _has_several_cells(row: list[str]) -> bool:
    return len(row) - row.count("") > 1

"""Refusing a file that would take gigabytes to read, before it is read."""

import csv
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_chunks
from crowdclean.data.table import require_rows

_AS_COMMAS = bytes.maketrans(b"\t;|", b",,,")
# The header, titles, and lines cut between chunks are counted too. The reader counts exactly.
_MOST_MISCOUNTED = 1000

_DECLARED_CORNER = re.compile(rb'dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,7})"')
_FILLED_CELL = re.compile(rb'[<:]c [^>]*?\br="([A-Z]{1,3})(\d{1,7})"[^>]*(?<!/)><(?!/)')
_LARGE_AREA = 3_000_000  # In cells, each of which takes 32 bytes even if it is empty.
_LEAST_FILLED_SHARE = 0.02


def require_few_rows(path: Path) -> None:
    """Raise a `DataError` if a delimited file has far too many rows, without keeping any."""
    n_rows = 0
    rows = csv.reader(_read_plain_lines(path))
    while True:
        with suppress(csv.Error):  # A quote is never closed, and the count goes on after it.
            for _ in filter(any, rows):
                n_rows += 1
                require_rows(path, n_rows - _MOST_MISCOUNTED)
            return


def require_few_records(path: Path) -> None:
    """Raise a `DataError` if a JSON file has too many objects that follow one another."""
    n_records = 0
    n_lists = 0
    unescaped = (chunk.replace(b"\\\\", b"").replace(b'\\"', b"") for chunk in read_chunks(path))
    for chunk in _cut_out_quoted(unescaped):
        marks = chunk.translate(None, b" \t\r\n")
        n_records += marks.count(b"}{")
        n_lists += marks.count(b"[{")
        if n_lists == 1:  # With more, the objects may be parts of a record.
            n_records += marks.count(b"},{")
        require_rows(path, n_records)


def require_compact_sheets(path: Path, workbook: zipfile.ZipFile) -> None:
    """Raise a `DataError` if a few far cells make a sheet of an .xlsx huge and nearly empty.

    The reader sets memory aside for the whole rectangle from the first cell to the last.
    """
    for name in workbook.namelist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            continue
        with workbook.open(name) as sheet:
            declared = _DECLARED_CORNER.search(sheet.read(4096))
        # A declared size also counts cells that are only formatted, so it cannot condemn a sheet.
        if not declared or _number_column(declared[1]) * int(declared[2]) > _LARGE_AREA:
            _require_compact(path, workbook.read(name))


def _read_plain_lines(path: Path) -> Iterator[str]:
    """Yield lines in which rows can be counted, whatever the file's delimiter and encoding."""
    for chunk in read_chunks(path):
        for line in chunk.translate(_AS_COMMAS, delete=b" \0").splitlines():
            yield line.decode("latin-1")


def _cut_out_quoted(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield each chunk with a single quote mark in place of each quoted text."""
    n_quotes = 0
    for chunk in chunks:
        pieces = chunk.split(b'"')
        yield b'"'.join(pieces[n_quotes % 2 :: 2])
        n_quotes += len(pieces) - 1


def _require_compact(path: Path, sheet: bytes) -> None:
    n_filled = 0
    rightmost = lowest = (b"A", b"1")
    for match in _FILLED_CELL.finditer(sheet):
        n_filled += 1
        lowest = (match[1], match[2])  # Cells are stored row by row.
        if (len(match[1]), match[1]) >= (len(rightmost[0]), rightmost[0]):
            rightmost = lowest
    area = _number_column(rightmost[0]) * int(lowest[1])
    if area > _LARGE_AREA and n_filled < _LEAST_FILLED_SHARE * area:
        cells = sorted({b"".join(cell).decode() for cell in (rightmost, lowest)})
        raise DataError(
            f"{path}: a sheet reaches as far as {' and '.join(cells)}, but is nearly empty. "
            "Delete the stray cell, which Ctrl+End leads to, or copy the table to a new workbook."
        )


def _number_column(letters: bytes) -> int:
    """Return 1 for column A, 26 for Z, 27 for AA and so on."""
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number

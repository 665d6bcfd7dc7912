"""Reading CSV and its relatives, whose delimiter has to be worked out."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from crowdclean.core.encodings import TextFile
from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text_file
from crowdclean.core.notes import Note
from crowdclean.data.grid import N_TOP_ROWS, find_header, from_grid, has_names
from crowdclean.data.limits import require_few_rows
from crowdclean.data.lists import is_fence
from crowdclean.data.stray_quotes import require_no_swallowed_rows
from crowdclean.data.table import Table

_DELIMITERS = (",", "\t", ";", "|")  # A tie goes to the earlier one.
_NO_DELIMITER = "\x1f"  # For a single column, in which many programs leave commas unquoted.
_N_SAMPLED_CHARACTERS = 1_000_000
_LONGEST_CELL = 2**24  # Far longer than a document may be, so only an unclosed quote reaches it.
_RULE_CELL = re.compile(r"\s*:?-{3,}:?\s*")


def read_delimited(path: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    """Return the table in a file whose cells are separated by commas, tabs, semicolons or bars.

    Args:
        path: The file.
        wanted: Column names that help to find the delimiter and the header.
        encoding: Its encoding if it is not Unicode, or None to detect that.
    """
    csv.field_size_limit(_LONGEST_CELL)
    require_few_rows(path)
    file = read_text_file(path, encoding)
    sample = file.open().read(_N_SAMPLED_CHARACTERS)
    delimiter = max(_DELIMITERS, key=lambda candidate: _rate_delimiter(sample, candidate, wanted))
    if len(wanted) == 1 and has_names(sample.lstrip().splitlines()[:1], wanted):
        delimiter = _NO_DELIMITER
    if delimiter == "\t" and b'"' in file.content:
        table = _read_tabs(file, wanted)
    else:
        table = _read_quoted(file, delimiter, wanted)
    return table.add_note(file.describe())


def _read_quoted(file: TextFile, delimiter: str, wanted: Sequence[str]) -> Table:
    table = from_grid(file.source, _split_rows(file, delimiter, quoted=True), wanted)
    require_no_swallowed_rows(table, delimiter)
    return table


def _read_tabs(file: TextFile, wanted: Sequence[str]) -> Table:
    """Read a tab-separated file. Some do not quote, and then a quote is an ordinary character.

    If every line is a whole row, quotes are believed only if they give the same rows.
    """
    try:
        plain = from_grid(file.source, _split_rows(file, "\t", quoted=False), wanted)
    except DataError:
        return _read_quoted(file, "\t", wanted)
    with suppress(DataError):
        quoted = _read_quoted(file, "\t", wanted)
        if quoted.locations == plain.locations:
            return quoted
    text = f"{file.source}: each line is read as a row, and quotes as part of the text."
    return plain.add_note(Note(text, is_guess=True))


def _rate_delimiter(sample: str, delimiter: str, wanted: Sequence[str]) -> tuple[bool, float]:
    """Return whether the header has the wanted names, and the share of rows as wide as it is."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    top_rows = list(islice(filter(any, rows), N_TOP_ROWS))
    if not top_rows:
        return False, 0.0
    start = find_header(top_rows, wanted)
    header = top_rows[start]
    names_found = bool(wanted) and has_names(header, wanted)
    if len(header) == 1:  # The delimiter separates nothing.
        return names_found, 0.0
    n_as_wide = sum(len(row) == len(header) for row in top_rows[start:])
    return names_found, n_as_wide / len(top_rows)


def _split_rows(file: TextFile, delimiter: str, *, quoted: bool) -> Iterator[tuple[str, list[str]]]:
    """Yield each row with the line on which it starts. A quoted cell can span several lines."""
    reader = csv.reader(
        file.open(),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    n_fences = 0
    try:
        for row in reader:
            if len(row) == 1 and is_fence(row[0]):
                n_fences += 1
            elif n_fences and n_fences % 2 == 0 and any(row):
                raise DataError(
                    f"{file.source}, line {line}: {row[0][:40]!r} stands after the fence that "
                    "closes the table. Remove it, or the fences."
                )
            elif not _is_rule(row, delimiter):
                yield f"line {line}", row
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{file.source}, line {line}: a quote is out of place ({error}). "
            'Close it, and write quotes inside a text as "".'
        ) from None


def _is_rule(row: Sequence[str], delimiter: str) -> bool:
    """Return whether this is the line under the header of a Markdown table."""
    return delimiter == "|" and all(map(_RULE_CELL.fullmatch, filter(None, row)))

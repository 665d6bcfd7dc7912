"""Reading CSV and its relatives, whose delimiter has to be worked out."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from crowdclean.core.errors import DataError
from crowdclean.core.files import MAX_BYTES, read_text
from crowdclean.data.grid import N_TOP_ROWS, find_header, from_grid, has_names
from crowdclean.data.table import Table

_DELIMITERS = (",", "\t", ";", "|")  # A tie goes to the earlier one.
_N_SAMPLED_CHARACTERS = 1_000_000


def read_delimited(path: Path, wanted: Sequence[str]) -> Table:
    """Return the table in a file whose cells are separated by commas, tabs, semicolons or bars.

    Args:
        path: The file.
        wanted: Column names that help to find the delimiter and the header.
    """
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    sample = text[:_N_SAMPLED_CHARACTERS]
    delimiter = max(_DELIMITERS, key=lambda candidate: _rate_delimiter(sample, candidate, wanted))
    try:
        return from_grid(str(path), _split_rows(path, text, delimiter, quoted=True), wanted)
    except DataError:
        if delimiter != "\t":
            raise
    # Some tab-separated files do not quote at all. In those, a quote is an ordinary character.
    return from_grid(str(path), _split_rows(path, text, delimiter, quoted=False), wanted)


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


def _split_rows(
    path: Path, text: str, delimiter: str, *, quoted: bool
) -> Iterator[tuple[str, list[str]]]:
    """Yield each row with the line on which it starts. A quoted cell can span several lines."""
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield f"line {line}", row
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"{path}, line {line}: a quote is out of place ({error}). "
            'Close it, and write quotes inside a text as "".'
        ) from None

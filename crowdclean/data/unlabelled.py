"""New documents without labels: a file with a text a line, or a text typed as an argument."""

import os
import re
from pathlib import Path

from crowdclean.core.files import read_text_file
from crowdclean.data.grid import has_names
from crowdclean.data.limits import require_few_rows
from crowdclean.data.table import Table, require_rows

_FILE_NAME = re.compile(r"\S+\.(csv|tsv|txt|jsonl?|xlsx?|parquet|gz)", re.IGNORECASE)


def names_a_file(given: str) -> bool:
    """Return whether a command's argument is a file, or looks like a mistyped one."""
    # Unlike Path.is_file, this does not mind a sentence that is too long to be a file's name.
    return os.path.isfile(given) or bool(_FILE_NAME.fullmatch(given))  # noqa: PTH113


def holds_a_text_a_line(path: Path, column: str, encoding: str | None) -> bool:
    """Return whether a file is a `.txt`, and not a table whose first line names the text column."""
    if not path.name.lower().removesuffix(".gz").endswith(".txt"):
        return False
    require_few_rows(path)
    first_line = read_text_file(path, encoding).open().readline()
    cells = [cell.strip('"\r\n') for cell in re.split(r"[,;|\t]", first_line)]
    is_header = has_names(cells, [column]) and all(len(cell.split()) < 3 for cell in cells)
    return len(cells) == 1 or not is_header


def read_text_lines(path: Path, column: str, encoding: str | None) -> Table:
    """Return a row for each line that is not blank or a heading. Its id is the line's number."""
    file = read_text_file(path, encoding)
    rows: list[list[str]] = []
    locations = []
    for number, line in enumerate(file.open(), 1):
        is_heading = number == 1 and has_names([line], [column])
        if line.strip() and not is_heading:
            rows.append([line, str(number)])
            locations.append(f"line {number}")
            require_rows(path, len(rows))
    return Table(str(path), [column, "id"], rows, locations, (file.describe(),))

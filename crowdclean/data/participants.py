"""A class list: one person a line, typed or saved from a spreadsheet.

A person's link derives from their entry, which is their whole line. So it stays the same whatever
else is added to the file.
"""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text
from crowdclean.core.words import fold
from crowdclean.data.lists import is_fence

logger = logging.getLogger(__name__)

# A "#" that stands alone begins a comment, unless only a number follows, as in "Student # 7".
_COMMENT = re.compile(r"(^|\s)#+($|\s(?!\s*\d+\s*$).*)")
_SEPARATOR = re.compile(r"[,;\t]")
_ADDRESS_OR_NUMBER = re.compile(r"[@\d]")
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".numbers")
_N_TOP_LINES = 5  # The header may follow a title.
_HEADING = re.compile(
    r"((full|first|last|given|family|display|user|student|participant|matriculation) ?)*"
    r"(names?|students?|participants?|pupils?|surname|forename|id|number|e ?mail( address)?|"
    r"noms?|prénom|élèves?|étudiants?|nombres?|apellidos?|nome|vorname|nachname|naam|姓名|氏名|имя)"
)


class _Line(NamedTuple):
    number: int
    text: str

    @property
    def cells(self) -> list[str]:
        return [cell.strip(' "') for cell in _SEPARATOR.split(self.text)]

    @property
    def n_filled(self) -> int:
        return sum(map(bool, self.cells))


def read_participants(path: Path, encoding: str | None = None) -> tuple[str, ...]:
    """Return a distinct entry for each person on a list, in order.

    Blank lines, comments and a row of column names are left out. The second of two equal lines is
    another person, such as "Wei Zhang (2)". A header and equal lines are logged.

    Raises:
        DataError: The list is empty, or does not have one person a line.
    """
    if path.suffix.lower() in _WORKBOOKS:
        raise DataError(f"{path}: a list of people cannot be a workbook. Save it as CSV.")
    lines = _drop_header(path, _read_lines(path, encoding))
    if not lines:
        raise DataError(f"{path}: the list is empty. Write one person a line.")
    return _tell_apart(path, lines)


def _read_lines(path: Path, encoding: str | None) -> list[_Line]:
    lines = []
    for number, text in enumerate(read_text(path, encoding).splitlines(), 1):
        line = _Line(number, _COMMENT.sub("", text).strip())
        if line.text.count('"') % 2 and _SEPARATOR.search(line.text):
            raise DataError(
                f"{path}, line {number}: a quote is not closed in {line.text!r}. "
                "Keep each person on one line."
            )
        if line.n_filled and not is_fence(line.text):
            lines.append(line)
    if len(lines) == 1 and lines[0].n_filled > 2 and not _is_header(lines[0]):
        raise DataError(
            f"{path}, line {lines[0].number}: {lines[0].text[:60]!r} is the only line, and seems "
            "to hold several people. Write one person a line."
        )
    return lines


def _drop_header(path: Path, lines: Sequence[_Line]) -> list[_Line]:
    """Return the lines without a row of column names, its repeats, and a title above it."""
    position = _find_header(lines)
    if position is None:
        return list(lines)
    for line in lines[: position + 1]:
        logger.warning("%s, line %d: %r is taken for a heading, and gets no link.", path, *line)
    return [line for line in lines[position + 1 :] if line.text != lines[position].text]


def _find_header(lines: Sequence[_Line]) -> int | None:
    for position, line in enumerate(lines[:_N_TOP_LINES]):
        is_below_title = all(above.n_filled == 1 < line.n_filled for above in lines[:position])
        if is_below_title and (_is_header(line) or _differs_from(line, lines[position + 1 :])):
            return position
    return None


def _is_header(line: _Line) -> bool:
    """Return whether a line has a usual name for a column, and no address or number."""
    if "@" in line.text or any(cell.isdigit() for cell in line.cells):
        return False
    are_known = []
    for cell in line.cells:
        if words := re.findall(r"[^\W_]+", fold(cell)):
            are_known.append(bool(_HEADING.fullmatch(" ".join(words))))
    # One such name after the first cell is not enough: "Ann Lee, student" is a person.
    return any(are_known[:1]) or sum(are_known) > 1


def _differs_from(line: _Line, below: Sequence[_Line]) -> bool:
    """Return whether a full row is the only one without an address or number, in any language."""
    if len(below) < 2 or not 1 < line.n_filled == len(line.cells) == len(below[0].cells):
        return False
    if _ADDRESS_OR_NUMBER.search(line.text):
        return False
    return all(_ADDRESS_OR_NUMBER.search(other.text) for other in below)


def _tell_apart(path: Path, lines: Sequence[_Line]) -> tuple[str, ...]:
    written = {line.text for line in lines}
    n_seen: Counter[str] = Counter()
    entries = []
    for number, text in lines:
        n_seen[text] += 1
        entry = text
        if n_seen[text] > 1:
            entry = f"{text} ({n_seen[text]})"
            if entry in written:
                raise DataError(
                    f"{path}, line {number}: {text!r} is listed already, and so is {entry!r}. "
                    "Add something that tells this person apart."
                )
            logger.warning(
                "%s, line %d: %r is listed already, so this link is for %r.",
                path,
                number,
                text,
                entry,
            )
        entries.append(entry)
    return tuple(entries)

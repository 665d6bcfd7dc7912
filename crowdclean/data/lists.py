"""Word lists, as people type them."""

import re
from pathlib import Path

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text

_COMMENT = re.compile(r"(^|\s)#.*")
_FENCE = re.compile(r"\s*(`{3,}|~{3,})\s*\w*\s*")
_BULLET = re.compile(r"^([-*•]|\d+[.)])\s+")


def read_lines(path: Path, encoding: str | None = None) -> tuple[str, ...]:
    """Return a file's distinct lines in order, without blank ones, `#` comments and fences.

    Raises:
        DataError: No line is left.
    """
    entries = []
    for line in read_text(path, encoding).splitlines():
        entry = _COMMENT.sub("", line).strip()
        if entry and not is_fence(entry):
            entries.append(entry)
    if not entries:
        raise DataError(f"{path}: the list is empty. Write one entry a line.")
    return tuple(dict.fromkeys(entries))


def is_fence(line: str) -> bool:
    """Return whether a line opens or closes a block of Markdown, as "```csv" does."""
    return bool(_FENCE.fullmatch(line))


def strip_bullet(line: str) -> str:
    """Return a list's line without a leading bullet or number, such as "- " or "3) "."""
    return _BULLET.sub("", line)

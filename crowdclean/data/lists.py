"""Word lists and lists of people, as people type them."""

import re
from pathlib import Path

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text


def read_lines(path: Path) -> tuple[str, ...]:
    """A file's distinct lines, without blank ones and `#` comments."""
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in read_text(path).splitlines())
    if not (entries := tuple(dict.fromkeys(line for line in lines if line))):
        raise DataError(f"{path}: the list is empty. Write one entry a line.")
    return entries


def strip_bullet(line: str) -> str:
    """Return a list's line without a leading bullet or number, such as "- " or "3) "."""
    return re.sub(r"^([-*•]|\d+[.)])\s+", "", line)

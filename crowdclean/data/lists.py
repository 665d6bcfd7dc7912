"""Word lists and lists of people, as people type them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text
from crowdclean.core.words import fold, split_words
from crowdclean.data.table import loosely


def read_lines(path: Path) -> tuple[str, ...]:
    """A file's distinct lines, without blank ones and `#` comments."""
    lines = (re.sub(r"(^|\s)#.*", "", line).strip() for line in read_text(path).splitlines())
    if not (entries := tuple(dict.fromkeys(line for line in lines if line))):
        raise DataError(f"{path}: the list is empty. Write one entry a line.")
    return entries


def find_listed(lines: Iterable[str], features: Sequence[str], *, table: bool) -> set[str]:
    """The features that a list names, whatever its case, bullets, quotes and separators."""
    lines = [re.sub(r"^([-*•]|\d+[.)])\s+", "", line) for line in lines]
    if table:
        entries = {
            loosely(entry.strip(" \"'"))
            for line in lines
            for entry in [line, *re.split(r"[,;\t]", line)]
        }
        return {feature for feature in features if loosely(feature) in entries}
    # Alone, a Chinese word may be cut differently than in a sentence, so a whole entry wins over its parts.
    known = set(features)
    entries = {fold(entry.strip()) for line in lines for entry in re.split(r"[,;\t，、]", line)}
    return known & {
        word for entry in entries for word in ([entry] if entry in known else split_words(entry))
    }

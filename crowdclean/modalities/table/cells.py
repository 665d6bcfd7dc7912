"""Reading a cell as a number, or as a gap where a number or a date would stand."""

import re
from collections.abc import Collection

from crowdclean.core.words import fold

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
# A number as people write it, such as "$1,200" or "(15%)". It shows what a column is meant to hold.
_WRITTEN_NUMBER = re.compile(r"[-+−(]?[$€£]?\s?\d[\d.,'\s]*\s?[%$€£)]?")
_SWAP_MARKS = str.maketrans(",.", ".,")

_GAP_WORDS = {
    *("na", "n/a", "n.a", "#n/a", "<na>", "nan", "nat", "null", "\\n", "nil", "none", "0000-00-00"),
    *("unknown", "unk", "missing", "blank", "empty", "undefined", "unspecified", "tbd", "no data"),
    *("not available", "not applicable", "not known", "not given", "not stated", "not recorded"),
    *("not reported", "not specified", "not provided", "n/d", "n.d", "no answer", "don't know"),
    *("refused", "declined", "prefer not to say", "#div/0!", "#value!", "#null!"),
    *("unbekannt", "k.a", "inconnu", "desconocido", "desconhecido", "sconosciuto", "onbekend"),
}
_GAP_MARKS = " \t.?*_-–—()[]"  # Alone they are a gap, and round a word they do not change it.


def is_missing(cell: str, own_words: Collection[str] = ()) -> bool:
    """Return whether a cell is blank or says that its value is missing, as "unknown" does.

    Args:
        cell: The cell as it was typed.
        own_words: The study's further words for a gap.
    """
    if cell.strip(_GAP_MARKS).lower() in _GAP_WORDS or not cell.strip(_GAP_MARKS):
        return True
    return any(fold(cell.strip()) == fold(word) for word in own_words)


def looks_like_number(cell: str) -> bool:
    """Return whether a cell is meant as a number, even if `parse_number` would refuse it."""
    return bool(_NUMBER.fullmatch(cell) or _WRITTEN_NUMBER.fullmatch(cell))


def parse_number(cell: str, decimal: str) -> float | None:
    """Return a cell's number, or None if it holds anything else.

    Args:
        cell: The cell as it was typed.
        decimal: The decimal mark, "." or ",". A cell with the other mark is not a number.
    """
    cell = cell.strip().replace("−", "-")
    if decimal == ",":
        cell = cell.translate(_SWAP_MARKS)
    if not _NUMBER.fullmatch(cell):
        return None
    return float(cell)

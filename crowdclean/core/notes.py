"""What a researcher should be told about how their files were read."""

from typing import NamedTuple


class Note(NamedTuple):
    """One fact about the reading of a file, which `check` prints.

    Attributes:
        text: The fact, in a sentence or two.
        is_guess: Whether the reader had to guess or to repair something, and could be wrong.
    """

    text: str
    is_guess: bool = False


def write_count(number: int, noun: str) -> str:
    """Return a count with its noun, such as "1 row" or "1,200 rows"."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"

"""Plain text as Markdown. Whatever a name holds, it is shown and never becomes markup."""

import re
from collections.abc import Iterable, Sequence

# The signs of markup anywhere, and at the start of a line those of a list or a rule.
_MARKUP = re.compile(r"[\\`*_<>|&#~$]|\](?=[(\[:])|^[-+=]|(?<=^\d)[.)](?= )")


def escape(text: str) -> str:
    """Return the text on one line, with a backslash before each sign of markup."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def write_heading(text: str, *, level: int = 2) -> str:
    """Return a heading."""
    return f"{'#' * level} {escape(text)}"


def write_paragraph(sentences: Iterable[str]) -> str:
    """Return the sentences as one paragraph."""
    return escape(" ".join(sentences))


def write_list(items: Iterable[str]) -> str:
    """Return a list with bullets."""
    return "\n".join(f"- {escape(item)}" for item in items)


def write_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Return a table whose first column holds names, and whose others are set flush right."""
    rule = "|---|" + "--:|" * (len(headings) - 1)
    return "\n".join([_write_row(headings), rule, *map(_write_row, rows)])


def _write_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escape, cells))} |"

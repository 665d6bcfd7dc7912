"""Recognising text that a spreadsheet would run."""

import re

# A signed number such as -1.5 is harmless.
_FORMULA = re.compile(r"(?![-+]?\d+(\.\d+)?\Z)(\s*[=+\-@]|[\t\r])")


def is_formula(cell: object) -> bool:
    """Return whether a spreadsheet would take this cell of a CSV file for a formula."""
    return isinstance(cell, str) and _FORMULA.match(cell) is not None

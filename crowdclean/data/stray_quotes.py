"""Noticing rows that two stray quotes have joined into one cell."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from crowdclean.core.errors import DataError
from crowdclean.data.table import Table


def require_no_swallowed_rows(table: Table, delimiter: str) -> None:
    """Raise a `DataError` for a row of several lines, each of which reads as a row itself.

    A text that opens with a quote and a later one that ends with one are valid CSV, and make one
    cell of all that lies between them. An honest text can also have a comma in each line, so the
    lines must agree with the other rows in some column, as labels do.
    """

    @cache
    def list_values(column: int) -> set[str]:
        return {cells[column].strip() for cells in table.rows} - {""}

    for row, cells in enumerate(table.rows):
        lines = _split_into_rows(cells, delimiter)
        for column, values in enumerate(zip(*lines, strict=True)):
            if _look_like_labels(values, list_values(column)):
                raise DataError(
                    f"{table.locate(row)}: a quote opens here and closes only {len(lines)} rows "
                    "on, which joins them into one. Put quotes round each text that has a quote, "
                    'and write that quote as "". If it is one text, save the file as .xlsx.'
                )


def _split_into_rows(cells: Sequence[str], delimiter: str) -> list[list[str]]:
    """Return the cells of each line of a row, if it has several and each is as wide as it is."""
    text = delimiter.join(cells)
    if "\n" not in text:
        return []
    rows = []
    for line in filter(str.strip, text.split("\n")):
        if line.count(delimiter) != len(cells) - 1:
            return []
        rows.append(line.split(delimiter))
    return rows if len(rows) > 1 else []


def _look_like_labels(values: Sequence[str], known: set[str]) -> bool:
    """Return whether most values stand in other rows of their column, or recur among these."""
    counts = Counter(value.strip() for value in values if value.strip())
    n_familiar = sum(count for value, count in counts.items() if value in known or count > 1)
    return not known.isdisjoint(counts) and n_familiar > len(values) / 2

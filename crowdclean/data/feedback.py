"""Cells of `feedback.csv`, which are safe in a spreadsheet and yet are read back exactly.

Like any exported cell, one that a spreadsheet would run gets an apostrophe before it. A row of
feedback is known by its id, and loses that apostrophe again when it is read as data.
"""

from dataclasses import replace

from crowdclean.core.formulas import is_formula
from crowdclean.core.ids import is_prediction_id
from crowdclean.data.table import Table

ID_COLUMN = "id"


def escape(cell: str) -> str:
    """Return the cell to write. One that already looks escaped gets a further apostrophe."""
    if is_formula(cell.lstrip("'")):
        return f"'{cell}"
    return cell


def unescape_feedback(table: Table) -> Table:
    """Return the table with any rows of feedback as they were before `escape`."""
    if ID_COLUMN not in table.columns:
        return table
    position = table.columns.index(ID_COLUMN)
    rows = []
    for row in table.rows:
        rows.append(list(map(_unescape, row)) if is_prediction_id(row[position]) else row)
    return replace(table, rows=rows)


def _unescape(cell: str) -> str:
    if is_formula(cell.lstrip("'")):
        return cell.removeprefix("'")
    return cell

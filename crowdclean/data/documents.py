"""From a table's cells to labelled documents."""

from collections.abc import Sequence

from crowdclean.core.documents import Content, Split
from crowdclean.core.errors import DataError, suggest
from crowdclean.data.table import Table, as_category, choose_spellings
from crowdclean.settings import Data

MAX_CLASSES = 200
MAX_NAME = 200


def find_classes(table: Table, data: Data) -> list[str]:
    classes = choose_spellings(tidy(cell) for cell in table.cells(data.label) if cell.strip())
    if not 2 <= len(classes) <= MAX_CLASSES or max(map(len, classes)) > MAX_NAME:
        raise DataError(
            f"{table.source}: the column {data.label!r} has {len(classes):,} different values. A study needs "
            f"2 to {MAX_CLASSES} short class names. Check that label under [data] names the right column."
        )
    return sorted(classes.values())


def read_split(
    table: Table, data: Data, classes: Sequence[str], contents: Sequence[Content]
) -> Split:
    """The table's documents, with labels spelled as in `classes`."""
    spelled = {as_category(name): name for name in classes}
    labels = []
    for row, cell in enumerate(table.cells(data.label)):
        if not cell.strip():
            raise DataError(
                f"{table.locate(row)}: {data.label} is empty. Fill it in or remove the row."
            )
        if (label := spelled.get(as_category(tidy(cell)))) is None:
            raise DataError(
                f"{table.locate(row)}: the class {cell.strip()!r} is not in the training data. "
                f"Correct it or remove its rows. {suggest(cell, classes)}"
            )
        labels.append(label)
    return Split(tuple(read_ids(table)), tuple(contents), tuple(labels))


def read_ids(table: Table) -> list[str]:
    """The `id` column if it tells the rows apart, or else their numbers from 1."""
    ids = [tidy(cell) for cell in table.cells("id")] if table.find("id") is not None else []
    if len(set(ids) - {""}) == len(table.rows) and all(len(each) <= MAX_NAME for each in ids):
        return ids
    return [str(number) for number in range(1, len(table.rows) + 1)]


def tidy(cell: str) -> str:
    """The cell with one kind of line end, and without what no database or page can hold."""
    cell = cell.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ").strip()
    return cell if cell.isascii() else cell.encode(errors="replace").decode()

"""Turning a table's cells into labelled documents."""

from collections.abc import Sequence

from crowdclean.core.documents import Document, Split
from crowdclean.core.errors import DataError, suggest
from crowdclean.data.table import Table, as_category, choose_spellings
from crowdclean.settings import Data

MAX_CLASSES = 200
MAX_NAME = 200  # The most characters in a class's name or a document's id.


def find_classes(table: Table, data: Data) -> list[str]:
    """Return the classes in the label column, sorted, each in one spelling.

    Raises:
        DataError: The column has too few, too many or too long values to be a label.
    """
    labels = [tidy(cell) for cell in table.cells(data.label) if cell.strip()]
    spellings = choose_spellings(labels)
    if not 2 <= len(spellings) <= MAX_CLASSES or max(map(len, spellings)) > MAX_NAME:
        raise DataError(
            f"{table.source}: the column {data.label!r} has {len(spellings):,} different values. "
            f"A study needs 2 to {MAX_CLASSES} short class names. "
            "Check that label under [data] names the right column."
        )
    return sorted(spellings.values())


def read_split(
    table: Table, data: Data, classes: Sequence[str], contents: Sequence[Document]
) -> Split:
    """Return the table's documents with their ids and labels.

    Args:
        table: The file's cells.
        data: The settings that name the label column.
        classes: The classes of the training data. Labels are spelled as they are here.
        contents: The document in each row, as the study's modality has read it.

    Raises:
        DataError: A row's label is empty, or is not among the classes.
    """
    labels = _read_labels(table, data.label, classes)
    return Split(tuple(read_ids(table)), tuple(contents), tuple(labels))


def read_ids(table: Table) -> list[str]:
    """Return the `id` column if it tells the rows apart, or else the rows' numbers from 1."""
    n_rows = len(table.rows)
    if table.find("id") is not None:
        ids = [tidy(cell) for cell in table.cells("id")]
        are_distinct = len(set(ids) - {""}) == n_rows
        if are_distinct and max(map(len, ids)) <= MAX_NAME:
            return ids
    return [str(number) for number in range(1, n_rows + 1)]


def tidy(cell: str) -> str:
    """Return the cell stripped, with Unix line ends and only characters that can be stored.

    A NUL becomes a space, because PostgreSQL refuses it. Half of a surrogate pair becomes a
    question mark, because UTF-8 cannot encode it.
    """
    cell = cell.replace("\r\n", "\n").replace("\r", "\n")
    cell = cell.replace("\0", " ").strip()
    if cell.isascii():
        return cell
    return cell.encode(errors="replace").decode()


def _read_labels(table: Table, column: str, classes: Sequence[str]) -> list[str]:
    spellings = {as_category(name): name for name in classes}
    labels = []
    for row, cell in enumerate(table.cells(column)):
        if not cell.strip():
            raise DataError(
                f"{table.locate(row)}: {column} is empty. Fill it in or remove the row."
            )
        label = spellings.get(as_category(tidy(cell)))
        if label is None:
            raise DataError(
                f"{table.locate(row)}: the class {cell.strip()!r} is not in the training data. "
                f"Correct it or remove its rows. {suggest(cell, classes)}"
            )
        labels.append(label)
    return labels

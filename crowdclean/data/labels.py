"""Reading the class of each row."""

import ast
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.notes import Note, write_count
from crowdclean.data.documents import MAX_NAME, tidy
from crowdclean.data.records import SeveralValues, write_cell
from crowdclean.data.table import Table, as_category, choose_spellings

MAX_CLASSES = 200

# A list of names, or of one number, as pandas or JSON writes it into a cell.
_TYPED_LIST = re.compile(r"""\[\s*(['"].*['"]|\d+)?\s*\]""")
_TYPED_NUMBERS = re.compile(r"\[[\d\s,]+\]")


def find_classes(table: Table, column: str) -> list[str]:
    """Return the classes of the training data, sorted, each in its commonest spelling.

    Raises:
        DataError: The column has too few, too many or too long values to be a label.
    """
    labels = filter(None, map(tidy, _read_cells(table, column)))
    classes = sorted(choose_spellings(labels).values())
    if 2 <= len(classes) <= MAX_CLASSES and max(map(len, classes)) <= MAX_NAME:
        return classes
    if table.is_folder:
        raise DataError(
            f"{table.source}: its documents lie in {write_count(len(classes), 'folder')}. "
            f"A study needs a folder with a short name for each of 2 to {MAX_CLASSES} classes."
        )
    raise DataError(
        f"{table.source}: the column {column!r} has "
        f"{write_count(len(classes), 'different value')}. "
        f"A study needs 2 to {MAX_CLASSES} short class names. "
        "Check that label under [data] names the right column."
    )


def read_labels(table: Table, column: str, classes: Sequence[str]) -> list[str]:
    """Return each row's class, spelled as it is among the classes of the training data.

    Raises:
        DataError: A row's label is empty, lists several classes, or is not among the classes.
    """
    cells = _read_cells(table, column)
    labels = _match_classes(cells, classes)
    for row, cell in enumerate(cells):
        if not cell.strip():
            raise DataError(
                f"{table.locate(row)}: {column} is empty. Fill it in or remove the row."
            )
        if cell not in labels:
            raise DataError(
                f"{table.locate(row)}: the class {cell.strip()!r} is not in the training data. "
                f"Correct it or remove its rows. {suggest(cell, classes)}"
            )
    return [labels[cell] for cell in cells]


def describe_merges(table: Table, column: str, classes: Sequence[str]) -> Iterator[Note]:
    """Yield a note for each class that some of the table's rows spell in another way."""
    counts = Counter(table.cells(column))
    labels = _match_classes(list(map(_unwrap, counts)), classes)
    for name in classes:
        merged = []
        for cell, count in counts.items():
            if cell != name and labels.get(_unwrap(cell)) == name:
                merged.append(f"{cell!r} ({write_count(count, 'row')})")
        if merged:
            text = f"{table.source}: read as the class {name!r}: {', '.join(merged)}."
            yield Note(text, is_guess=True)


def _match_classes(cells: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """Return the class that each distinct cell names, for those that name one."""
    spellings = {as_category(name): name for name in classes}
    categories = {cell: as_category(tidy(cell)) for cell in set(cells)}
    return {cell: spellings[name] for cell, name in categories.items() if name in spellings}


def _read_cells(table: Table, column: str) -> list[str]:
    typed = table.cells(column)
    cells = list(map(_unwrap, typed))
    has_lists = cells != typed  # Without others beside it, "[0, 10]" may be a class's name.
    for row, cell in enumerate(cells):
        if isinstance(cell, SeveralValues) or (has_lists and _TYPED_NUMBERS.fullmatch(cell)):
            raise DataError(
                f"{table.locate(row)}: {column} is {cell[:80]}, but a document has exactly one "
                "class. Give its name alone, or remove the row."
            )
    return cells


def _unwrap(cell: str) -> str:
    """Return a list that was typed into a cell as a JSON list would have been read."""
    if _TYPED_LIST.fullmatch(cell.strip()):
        # NumPy writes no commas between the names.
        with suppress(ValueError, SyntaxError):
            return write_cell(ast.literal_eval(cell.strip().replace("' '", "', '")))
    return cell

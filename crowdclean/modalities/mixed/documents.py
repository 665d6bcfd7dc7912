"""A document that has a text and columns, and the names of its columns as features.

It is stored as `{"text": "Cheap pills", "[price]": "12"}`. The brackets keep the column `price`
apart from the word "price", in votes, lists and pages alike.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from crowdclean.core.documents import Document, Split
from crowdclean.settings import Data

TEXT = "text"


def mark_column(column: str) -> str:
    """Return a column's name as a feature."""
    return f"[{column}]"


def unmark_column(feature: str) -> str:
    """Return the name in the researcher's files of the column that is this feature."""
    return feature[1:-1]


def is_marked(name: Any) -> bool:
    """Return whether a name has the form of a column's."""
    return isinstance(name, str) and name.startswith("[") and name.endswith("]")


def get_text(document: Document) -> str:
    """Return a document's text."""
    assert isinstance(document, dict)
    return document[TEXT]


def get_cells(document: Document) -> dict[str, str]:
    """Return a document's cells, by feature."""
    assert isinstance(document, dict)
    return {name: cell for name, cell in document.items() if name != TEXT}


def take_texts(split: Split) -> Split:
    """Return the split as one of texts."""
    return replace(split, contents=tuple(map(get_text, split.contents)))


def take_rows(split: Split) -> Split:
    """Return the split as one of a table's rows."""
    return replace(split, contents=tuple(map(get_cells, split.contents)))


def describe_rows(data: Data) -> Data:
    """Return the settings by which the rows of `take_rows` are read."""
    return data.model_copy(update={"categorical": tuple(map(mark_column, data.categorical))})


def restore_names(names: Iterable[Any], text: str) -> Sequence[Any]:
    """Return the keys of stored documents as the researcher's files have them. Others stay."""
    names = list(names)
    if TEXT not in names or not all(is_marked(name) for name in names if name != TEXT):
        return names
    return [text if name == TEXT else unmark_column(name) for name in names]

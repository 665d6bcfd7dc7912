"""The plain names that a researcher gives to a table's columns and values."""

from collections.abc import Collection, Sequence

from crowdclean.core.documents import Document
from crowdclean.core.errors import SettingsError, suggest
from crowdclean.data.table import as_category
from crowdclean.settings import Wording


def find_plain_value(wording: Wording, column: str, cell: str) -> str | None:
    """Return the plain name of a cell's value, if it has one. "1.0" has the name of "1"."""
    for value, name in wording.values.get(column, {}).items():
        if as_category(value) == as_category(cell):
            return name
    return None


def require_known_names(wording: Wording, documents: Sequence[Document], source: str) -> None:
    """Raise a `SettingsError` if the wording names a column or a value that no document has."""
    rows = [document for document in documents if isinstance(document, dict)]
    columns = list(rows[0]) if rows else []
    _require_columns(wording.columns, columns, f"{source}: wording.columns")
    _require_columns(wording.values, columns, f"{source}: wording.values")
    _require_distinct_names(wording, columns, f"{source}: wording.columns")

    for column, names in wording.values.items():
        cells = sorted({row[column] for row in rows})
        known = set(map(as_category, cells))
        for value in names:
            if as_category(value) not in known:
                raise SettingsError(
                    f"{source}: wording.values: {column!r} has no value {value!r}. "
                    f"{suggest(value, cells)}"
                )


def _require_columns(named: Collection[str], columns: list[str], place: str) -> None:
    if named and not columns:
        raise SettingsError(f"{place}: this study's documents have no columns. Remove the names.")
    for column in named:
        if column not in columns:
            raise SettingsError(
                f"{place}: workers see no column {column!r}. {suggest(column, columns)}"
            )


def _require_distinct_names(wording: Wording, columns: list[str], place: str) -> None:
    columns_by_name: dict[str, str] = {}
    for column in columns:
        name = wording.name_feature(column)
        other = columns_by_name.setdefault(name, column)
        if other != column:
            raise SettingsError(
                f"{place}: {other!r} and {column!r} would both be shown as {name!r}. "
                "Change one of the names."
            )

"""Rows in whatever form a caller has them, and copies of them in the form that the model takes."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from crowdclean.core.errors import DataError
from crowdclean.core.values import Array

_MOST_SPARSE_COLUMNS = 1000


class CellPool:
    """The training rows and the rows to explain, from whose cells copies are pieced together.

    Args:
        rows: The rows to explain: a pandas or polars DataFrame, an array or a sparse matrix.
        train: The training rows, in any of these forms.
        fitted_columns: The names of the columns that the model was fitted on, if it knows them.

    Attributes:
        own: The rows to explain.
        frame: The training rows, and after them the rows to explain.
        n_train: The number of training rows.

    Raises:
        DataError: The rows cannot be read as a table, or the training rows do not suit them.
    """

    def __init__(self, rows: Any, train: Any, fitted_columns: Sequence[str] | None) -> None:
        self.given = rows
        own = _read_frame(rows)
        training = own if train is rows else _read_frame(train)
        self._takes_frames = _has_names(rows) or fitted_columns is not None
        if not _has_names(rows):
            names = training.columns if fitted_columns is None else fitted_columns
            own = _name_columns(own, names, "the rows to explain")
        if not _has_names(train):
            training = _name_columns(training, own.columns, "the training rows")
        if self._takes_frames and not _has_names(rows):
            own = own.infer_objects()

        self.own = own
        self.n_train = len(training)
        self.frame = _stack(_select_columns(training, own.columns), own)

    def draw(self, places: Array) -> Any:
        """Return new rows as the model takes them, with their cells' types unchanged.

        Args:
            places: New rows by columns: the row of `frame` that each new cell comes from.
        """
        if not self._takes_frames:
            cells = np.take_along_axis(self._array, places, axis=0)
            return type(self.given)(cells) if sparse.issparse(self.given) else cells
        columns = {}
        for (name, cells), sources in zip(self.columns.items(), places.T, strict=True):
            columns[name] = pd.Series(cells.array.take(sources), dtype=cells.dtype, copy=False)
        return self._convert(pd.DataFrame(columns, copy=False))

    @cached_property
    def columns(self) -> dict[Any, pd.Series]:
        """The columns of `frame`, by name."""
        return dict(self.frame.items())

    @cached_property
    def _array(self) -> Array:
        return np.asarray(self.frame.to_numpy())

    def _convert(self, frame: pd.DataFrame) -> Any:
        if not type(self.given).__module__.startswith("polars"):
            return frame
        # Numbers keep pandas's type, because a training row may hold a fraction where these do not.
        schema = self.given.schema.items()
        types = {name: kind for name, kind in schema if not kind.is_numeric()}
        return type(self.given)(frame).cast(types)


def _has_names(rows: Any) -> bool:
    """Return whether the rows name their columns, as tables and dictionaries do."""
    if isinstance(rows, list):
        return isinstance(rows[0], dict)
    return isinstance(rows, dict) or hasattr(rows, "columns")


def _read_frame(rows: Any) -> pd.DataFrame:
    if sparse.issparse(rows):
        rows = _read_sparse(rows)
    if hasattr(rows, "to_pandas"):
        rows = rows.to_pandas()
    # Left to itself, pandas would change the strings and gaps of a mixed array.
    is_mixed = isinstance(rows, np.ndarray) and rows.dtype == object
    frame = pd.DataFrame(rows, dtype=object if is_mixed else None).reset_index(drop=True)
    names = frame.columns.astype(str)
    if names.has_duplicates:
        repeated = names[names.duplicated()][0]
        raise DataError(f"Two columns are named {repeated!r}. Rename one of them.")
    return frame


def _read_sparse(rows: Any) -> Array:
    n_columns = rows.shape[1]
    if n_columns > _MOST_SPARSE_COLUMNS:
        raise DataError(
            f"These sparse rows have {n_columns:,} columns, and at most "
            f"{_MOST_SPARSE_COLUMNS:,} can be explained as a table. If they stand for texts, "
            "give the texts, with a pipeline that opens with the vectoriser."
        )
    return np.asarray(rows.toarray())


def _name_columns(frame: pd.DataFrame, names: Any, what: str) -> pd.DataFrame:
    if len(names) != frame.shape[1]:
        raise DataError(
            f"{len(names)} columns were expected, but {what} have {frame.shape[1]}. "
            "Give the columns that the model was trained on, in their order."
        )
    return frame.set_axis(names, axis="columns")


def _select_columns(train: pd.DataFrame, columns: pd.Index) -> pd.DataFrame:
    if len(train) < 2:
        raise DataError(
            "A row can only be explained against others. Pass the training rows as train=."
        )
    lacking = columns.difference(train.columns, sort=False)
    if len(lacking):
        raise DataError(
            f"train has no column {lacking[0]!r}. Give it the same columns as the rows to explain."
        )
    return train[columns]


def _stack(train: pd.DataFrame, own: pd.DataFrame) -> pd.DataFrame:
    """Return both in one frame, in which a categorical column is still one."""
    stacked = pd.concat([train, own], ignore_index=True)
    for name, kind in train.dtypes.items():
        if isinstance(kind, pd.CategoricalDtype) and stacked[name].dtype != kind:
            # Some models read a category by its position, so new ones go last.
            unseen = pd.Index(own[name].dropna().astype(object)).difference(kind.categories)
            categories = kind.categories.append(unseen)
            stacked[name] = pd.Categorical(stacked[name], categories, ordered=kind.ordered)
    return stacked

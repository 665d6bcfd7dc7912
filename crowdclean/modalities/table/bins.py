"""Sorting a column's cells into bins, so that an explanation can say "age is under 15"."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array

_MISSING_BIN = -1
_UNSEEN_BIN = -2  # For a category that no training row has.


class ColumnBins:
    """One column's bins: the quartiles of its numbers, or one bin for each category.

    Attributes:
        name: The column's name.
        train: Its cells in the training rows, which decide the bins.
        edges: Where each bin but the first starts, or None if the bins are categories.
    """

    def __init__(self, name: str, train: pd.Series) -> None:
        self.name = name
        self.train = train
        self.edges = find_edges(train, [25, 50, 75])

    def find(self, cells: pd.Series) -> Array:
        """Return the number of each cell's bin. Missing cells have a bin of their own."""
        if self.edges is None:
            categories = pd.Index(self.train.dropna().unique())
            bins = categories.get_indexer(cells)
            bins = np.where(bins < 0, _UNSEEN_BIN, bins)
        else:
            numbers = cells.to_numpy(float, na_value=np.nan)
            bins = np.searchsorted(self.edges, numbers, side="right")
        return np.where(cells.isna().to_numpy(), _MISSING_BIN, bins)

    def describe(self, cell: Any) -> tuple[Predicate, ...]:
        """Return what is true of all cells in this cell's bin. A missing cell is given as None."""
        if cell is None or cell == "":
            return (Predicate(self.name, "missing"),)
        if self.edges is None:
            return (Predicate(self.name, "==", as_python_value(cell)),)
        return self._ranges[bisect_right(self.edges, cell)]

    def find_typical(self) -> Any:
        """Return the median number or the commonest category in the training rows."""
        known = self.train.dropna()
        if known.empty:
            known = self.train
        if self.edges is None:
            return known.mode(dropna=False).iloc[0]
        return known.sort_values().iloc[len(known) // 2]

    @cached_property
    def _ranges(self) -> list[tuple[Predicate, ...]]:
        """For each bin of numbers, its bounds. The first and the last have only one."""
        assert self.edges is not None
        ranges = []
        lower_bound: tuple[Predicate, ...] = ()
        for edge in self.edges:
            ranges.append((*lower_bound, Predicate(self.name, "<", edge)))
            lower_bound = (Predicate(self.name, ">=", edge),)
        return [*ranges, lower_bound]


def find_edges(cells: pd.Series, percentiles: Sequence[int]) -> list[float] | None:
    """Return the next number above each percentile, in ascending order and without repeats.

    A bin then reads as "under" a number that really occurs.

    Returns:
        None if the cells are better treated as categories: they are not numbers, or have at most
        two different values.
    """
    if not pd.api.types.is_numeric_dtype(cells.dtype):
        return None
    numbers = np.sort(cells.to_numpy(float, na_value=np.nan))
    numbers = numbers[~np.isnan(numbers)]
    n_steps = np.count_nonzero(np.diff(numbers))
    if n_steps < 2:
        return None
    last = len(numbers) - 1
    at_percentiles = numbers[np.array(percentiles) * last // 100]
    next_above = np.searchsorted(numbers, at_percentiles, side="right")
    edges = numbers[np.minimum(next_above, last)]
    return list(np.unique(edges).tolist())


def as_python_value(cell: Any) -> Any:
    """Return a NumPy scalar as the Python value that JSON can hold, and anything else as it is."""
    if isinstance(cell, np.generic):
        return cell.item()
    return cell

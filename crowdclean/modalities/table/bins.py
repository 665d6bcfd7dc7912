"""Sorting a column's cells into bins, so that an explanation can say "age is under 15"."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from crowdclean.core.errors import DataError
from crowdclean.core.predicates import Constant, Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.table.values import as_constant, measure_cells

MISSING_BIN = 0
RARE_SHARE = 0.02  # A bin with fewer of the training rows is rare.
_QUARTILES = (25, 50, 75)


class ColumnBins:
    """One column's bins: the quartiles of its numbers or dates, or one bin for each category.

    Numbers with at most two different values are categories. Missing cells have a bin of their own.
    A `place` is the position of a cell, or of its row.

    Args:
        name: The column's name.
        cells: Its cells in the training rows, and after them in the rows to explain.
        n_train: The number of training rows, which alone decide the bins.

    Attributes:
        numbers: A number for each cell, or None if the bins are categories.
        ascending: For numbers, the places of the known training cells, from the lowest up.
        edges: For numbers, the place of the cell at which each bin but the first starts.
        codes: The number of each cell's bin.
        sizes: How many training rows each bin has.
    """

    def __init__(self, name: str, cells: pd.Series, n_train: int) -> None:
        self.name = name
        self.cells = cells
        self.n_train = n_train
        self.numbers = measure_cells(cells)
        self.ascending = _sort_known(self.numbers, n_train)
        if self.numbers is None or _count_values(self.numbers[self.ascending]) <= 2:
            self.numbers = None
            self.edges = np.array([], dtype=int)
            self.codes = _number_categories(name, cells)
        else:
            self.edges = self.find_edges(_QUARTILES)
            quartiles = np.searchsorted(self.numbers[self.edges], self.numbers, side="right")
            self.codes = np.where(np.isnan(self.numbers), MISSING_BIN, quartiles + 1)
        self.sizes = np.bincount(self.codes[:n_train], minlength=self.codes.max() + 1)
        self._descriptions: dict[int, tuple[Predicate, ...]] = {}

    @cached_property
    def category_codes(self) -> dict[Constant, int]:
        """For categories, the number of each one's bin."""
        codes, first_places = np.unique(self.codes, return_index=True)
        by_value = dict(zip(map(self.get_value, first_places), codes.tolist(), strict=True))
        by_value.pop(None, None)
        return by_value

    def get_value(self, place: int) -> Constant:
        """Return a cell as a plain value."""
        return as_constant(self._values[place])

    def get_bound(self, place: int) -> Constant:
        """Return a training cell as a bound. It is an `int` only in a column of whole numbers."""
        value = self.get_value(place)
        if not isinstance(value, int | float):
            return value
        return int(value) if self._is_whole else float(value)

    def find_edges(self, percentiles: Sequence[int]) -> Array:
        """Return the place of the next number above each percentile, ascending and without repeats.

        A bin then reads as "under" a number that really occurs.
        """
        assert self.numbers is not None
        numbers = self.numbers[self.ascending]
        last = len(numbers) - 1
        at_percentiles = numbers[np.array(percentiles) * last // 100]
        next_above = np.minimum(np.searchsorted(numbers, at_percentiles, side="right"), last)
        first_of_each = np.unique(np.searchsorted(numbers, numbers[next_above]))
        return np.asarray(self.ascending[first_of_each])

    def find_rare(self) -> Array:
        """Return whether each cell is in a bin that few training rows or none are in."""
        return np.asarray(self.sizes[self.codes] < RARE_SHARE * self.n_train)

    def find_outlying(self) -> Array:
        """Return whether each cell is a number beyond all those of the training rows."""
        if self.numbers is None:
            return np.zeros(len(self.codes), dtype=bool)
        lowest, highest = self.numbers[self.ascending[[0, -1]]]
        return np.asarray((self.numbers < lowest) | (self.numbers > highest))

    def describe(self, place: int) -> tuple[Predicate, ...]:
        """Return what is true of this cell, and of the training cells in its bin."""
        group = self._groups.item(place)
        if group not in self._descriptions:
            describe = self.describe_exactly if self._is_alone[place] else self._describe_range
            self._descriptions[group] = describe(place)
        return self._descriptions[group]

    def describe_exactly(self, place: int) -> tuple[Predicate, ...]:
        """Return the statement of a cell's own value."""
        value = self.get_value(place)
        if value is None:
            return (Predicate(self.name, "missing"),)
        return (Predicate(self.name, "==", value),)

    def suit_bounds(self, place: int, predicates: Sequence[Predicate]) -> tuple[Predicate, ...]:
        """Return the predicates with bounds that are an `int` only if this cell is whole too."""
        if self.numbers is None or self.numbers[place].is_integer():
            return tuple(predicates)
        suited = []
        for predicate in predicates:
            constant = predicate.constant
            if isinstance(constant, int):
                constant = float(constant)
            suited.append(Predicate(self.name, predicate.op, constant))
        return tuple(suited)

    def _describe_range(self, place: int) -> tuple[Predicate, ...]:
        quartile = self.codes[place] - 1
        bounds = []
        if quartile > 0:
            bounds.append(Predicate(self.name, ">=", self._bounds[quartile - 1]))
        if quartile < len(self.edges):
            bounds.append(Predicate(self.name, "<", self._bounds[quartile]))
        return self.suit_bounds(place, bounds)

    @cached_property
    def _values(self) -> Any:
        return self.cells.array

    @cached_property
    def _bounds(self) -> list[Constant]:
        return list(map(self.get_bound, self.edges))

    @cached_property
    def _groups(self) -> Array:
        """A number for each cell, which it shares only with cells that have its description."""
        if self.numbers is None:
            return np.asarray(self.codes)
        is_whole = np.isfinite(self.numbers) & (self.numbers == self.numbers.round())
        return np.asarray(4 * self.codes + 2 * self._is_alone + is_whole)

    @cached_property
    def _is_alone(self) -> Array:
        """For each cell, whether the training cells in its bin have no other value than its own."""
        if self.numbers is None:
            return np.ones(len(self.codes), dtype=bool)
        is_only_number = self._only_numbers[self.codes] == self.numbers
        return np.asarray(is_only_number | (self.codes == MISSING_BIN))

    @cached_property
    def _is_whole(self) -> bool:
        assert self.numbers is not None
        numbers = self.numbers[self.ascending]
        return bool(np.isfinite(numbers).all() and (numbers == numbers.round()).all())

    @cached_property
    def _only_numbers(self) -> Array:
        """For each bin, the one number that all its training cells have, or else NaN."""
        assert self.numbers is not None
        numbers = self.numbers[self.ascending]
        starts = np.searchsorted(numbers, self.numbers[self.edges])
        lowest = numbers[[0, *starts]]
        highest = numbers[[*(starts - 1), -1]]
        return np.concatenate([[np.nan], np.where(lowest == highest, lowest, np.nan)])


def _sort_known(numbers: Array | None, n_train: int) -> Array:
    if numbers is None:
        return np.array([], dtype=int)
    n_known = np.count_nonzero(~np.isnan(numbers[:n_train]))
    return np.argsort(numbers[:n_train])[:n_known]


def _count_values(ascending_numbers: Array) -> int:
    return 1 + int(np.count_nonzero(ascending_numbers[1:] != ascending_numbers[:-1]))


def _number_categories(name: str, cells: pd.Series) -> Array:
    """Return a number for each cell's category, in the order in which they first occur."""
    try:
        codes, categories = pd.factorize(cells)
    except TypeError as error:
        raise DataError(
            f"The column {name!r} holds more than single values ({error}). "
            "Give each of its parts a column, or write it as text."
        ) from error
    blanks = np.flatnonzero(np.asarray(categories, dtype=object) == "")
    return np.where(np.isin(codes, blanks), MISSING_BIN, codes + 1)

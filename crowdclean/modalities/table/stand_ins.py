"""Choosing the training cells that stand in for a cell, so that a copy holds only real values."""

from functools import cached_property

import numpy as np

from crowdclean.core.values import Array
from crowdclean.modalities.table.bins import MISSING_BIN, RARE_SHARE, ColumnBins

_USUAL_QUANTILES = np.linspace(0.05, 0.95, 10)
_ALL_QUANTILES = np.linspace(0, 1, 41)
_MOST_CATEGORIES = 100


class StandIns:
    """The stand-ins for one column's cells, each given as the place of a training row."""

    def __init__(self, bins: ColumnBins) -> None:
        self.bins = bins

    def list_for(self, place: int, *, thorough: bool) -> Array:
        """Return stand-ins that differ from this cell: the nearest or the commonest first.

        The usual ones leave out extreme numbers, gaps among numbers, and all rare categories but
        one, so that a what-if is an ordinary case.
        """
        bins = self.bins
        stand_ins = self._all if thorough else self._usual
        if bins.numbers is None:
            return np.asarray(stand_ins[bins.codes[stand_ins] != bins.codes[place]])
        if bins.codes[place] == MISSING_BIN:
            stand_ins = stand_ins[bins.codes[stand_ins] != MISSING_BIN]
            return np.asarray(stand_ins[self._sort_by_distance(stand_ins, self._median)])
        stand_ins = stand_ins[bins.numbers[stand_ins] != bins.numbers[place]]
        return np.asarray(stand_ins[self._sort_by_distance(stand_ins, place)])

    def choose_contrasts(self, places: Array) -> Array:
        """Return for each cell a far stand-in: the other extreme, or another common category."""
        bins = self.bins
        if bins.numbers is None:
            first, second = np.resize(self._categories, 2)
            return np.asarray(np.where(bins.codes[places] == bins.codes[first], second, first))
        lowest, highest = bins.ascending[[0, -1]]
        middle = bins.numbers[self._median]
        is_high = (bins.numbers[places] > middle) | (bins.numbers[places] == bins.numbers[highest])
        return np.asarray(np.where(is_high, lowest, highest))

    def find_typical(self) -> int:
        """Return the stand-in with the median number, or with the commonest category."""
        return int(self._categories[0]) if self.bins.numbers is None else self._median

    def sample_evenly(self, n_cells: int) -> Array:
        """Return this many stand-ins, among which each value has about its share in training."""
        bins = self.bins
        keys = bins.codes if bins.numbers is None else bins.numbers
        in_order = np.argsort(keys[: bins.n_train], kind="stable")
        middles = (np.arange(n_cells) + 0.5) / n_cells
        return np.asarray(in_order[(middles * bins.n_train).astype(int)])

    @cached_property
    def _categories(self) -> Array:
        """The first training row of each bin, from the commonest bin down."""
        codes, first_places = np.unique(self.bins.codes[: self.bins.n_train], return_index=True)
        return np.asarray(first_places[np.argsort(-self.bins.sizes[codes], kind="stable")])

    @cached_property
    def _usual(self) -> Array:
        bins = self.bins
        if bins.numbers is not None:
            return self._find_quantiles(_USUAL_QUANTILES)
        is_usual = bins.sizes[bins.codes[self._categories]] >= RARE_SHARE * bins.n_train
        is_usual[-1] = True
        return np.asarray(self._categories[is_usual])

    @cached_property
    def _all(self) -> Array:
        if self.bins.numbers is None:
            return self._categories[:_MOST_CATEGORIES]
        gaps = np.flatnonzero(self.bins.codes[: self.bins.n_train] == MISSING_BIN)
        return np.concatenate([self._find_quantiles(_ALL_QUANTILES), gaps[:1]])

    @property
    def _median(self) -> int:
        return int(self.bins.ascending[len(self.bins.ascending) // 2])

    def _find_quantiles(self, quantiles: Array) -> Array:
        assert self.bins.numbers is not None
        ascending = self.bins.ascending
        places = ascending[(quantiles * (len(ascending) - 1)).round().astype(int)]
        _, first_of_each = np.unique(self.bins.numbers[places], return_index=True)
        return np.asarray(places[first_of_each])

    def _sort_by_distance(self, stand_ins: Array, place: int) -> Array:
        assert self.bins.numbers is not None
        distances = np.abs(self.bins.numbers[stand_ins] - self.bins.numbers[place])
        return np.argsort(distances, kind="stable")

"""Perturbing the rows of a table, by giving some of their columns other values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy import sparse
from typing_extensions import override

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Constant, Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import BATCH_ENTRIES, KEPT, Changes, Inputs, Perturber
from crowdclean.modalities.resampling_perturber import ResamplingPerturber
from crowdclean.modalities.table.bins import ColumnBins
from crowdclean.modalities.table.forms import CellPool
from crowdclean.modalities.table.predicates import find_matches, propose_for_column, restate
from crowdclean.modalities.table.stand_ins import StandIns
from crowdclean.models.classifier import Answers, Classifier
from crowdclean.models.pipelines import transform

# How many training rows help to find out which inputs of an estimator a column feeds.
_MOST_TRACED_ROWS = 1000
_MOST_BATCH_ROWS = 20_000  # Encoding may give a row hundreds of inputs.


class TablePerturber(ResamplingPerturber):
    """Rows of a table. A stand-in is a training row, whose cell a copy takes instead of its own.

    Args:
        model: The model to explain.
        rows: The rows to explain, in any form that `CellPool` reads. The model gets that form.
        train: The training rows, from which other values and the bins are taken.

    Attributes:
        pool: The training rows and the rows to explain.
        places: Where each row to explain is in the pool.

    Raises:
        DataError: The rows cannot be read as a table, or the training rows do not suit them.
    """

    modality = "table"

    def __init__(self, model: Classifier, rows: Any, train: Any) -> None:
        self.model = model
        self.pool = CellPool(rows, train, model.columns)
        self.names = list(map(str, self.pool.frame.columns))
        self.n_stand_ins = self.pool.n_train
        self.places = np.arange(self.pool.n_train, len(self.pool.frame))
        self.present = sparse.csr_matrix(np.ones(self.pool.own.shape))
        self.answers = model.answer(self.pool.draw(self._fill_rows(self.places)))

    @override
    def make_background(self) -> Perturber:
        rows = self.pool.draw(self._fill_rows(np.arange(self.pool.n_train)))
        return TablePerturber(self.model, rows, self.pool.frame.head(self.pool.n_train))

    @override
    def get_document(self, row: int) -> dict[str, Any]:
        return dict(zip(self.names, self._cells[row], strict=True))

    @override
    def answer_changes(self, changes: Changes) -> Answers:
        batch_size = min(_MOST_BATCH_ROWS, BATCH_ENTRIES // len(self.names))
        answers = []
        for first in range(0, len(changes.rows), batch_size):
            rows, features, stand_ins = (part[first : first + batch_size] for part in changes)
            places = self._fill_rows(self.places[rows])
            copies, entries = np.nonzero(stand_ins != KEPT)
            places[copies, features[copies, entries]] = stand_ins[copies, entries]
            answers.append(self.model.answer(self.pool.draw(places)))
        return Answers.join(answers)

    @override
    def list_stand_ins(self, row: int, feature: int, *, thorough: bool) -> Array:
        return self._stand_ins[feature].list_for(self.places[row], thorough=thorough)

    @override
    def choose_contrasts(self, rows: Array, features: Array) -> Array:
        contrasts = np.empty(len(rows), dtype=int)
        for feature in np.unique(features):
            pairs = features == feature
            contrasts[pairs] = self._stand_ins[feature].choose_contrasts(self.places[rows[pairs]])
        return contrasts

    @override
    def sample_stand_ins(self, feature: int, n_stand_ins: int) -> Array:
        return self._stand_ins[feature].sample_evenly(n_stand_ins)

    def find_typical(self) -> Array:
        """Return each column's stand-in with the median number or the commonest category."""
        return np.array([stand_ins.find_typical() for stand_ins in self._stand_ins])

    @override
    def get_stand_in(self, feature: int, stand_in: int) -> Constant:
        return self._bins[feature].get_value(stand_in)

    @override
    def resample(
        self, n_copies: int, rng: Generator, *, near: int | None = None
    ) -> tuple[Array, Array]:
        drawn = np.empty((len(self.names), n_copies), dtype=int)
        in_turn = np.arange(n_copies) % self.pool.n_train
        for column in range(len(self.names)):
            # Using every training row equally often takes some chance out of LIME's weights.
            drawn[column] = rng.permutation(rng.permutation(self.pool.n_train)[in_turn])
        if near is not None:
            drawn[rng.random(drawn.shape) < 0.5] = self.places[near]
        probabilities = self.model(self.pool.draw(drawn.T))
        return probabilities, np.take_along_axis(self._codes, drawn, axis=1)

    @override
    def find_own_bins(self) -> Array:
        return np.asarray(self._codes[:, self.places])

    @override
    def find_rare(self) -> Array:
        return np.array([bins.find_rare()[self.places] for bins in self._bins])

    @override
    def find_outlying(self) -> Array:
        return np.array([bins.find_outlying()[self.places] for bins in self._bins])

    @override
    def describe(self, row: int, features: Sequence[int]) -> dict[str, tuple[Predicate, ...]]:
        place = self.places.item(row)
        return {self.names[column]: self._bins[column].describe(place) for column in features}

    @override
    def describe_exactly(self, row: int, feature: int) -> tuple[Predicate, ...]:
        return self._bins[feature].describe_exactly(self.places[row])

    @override
    def restate(self, row: int, predicates: Sequence[Predicate]) -> tuple[Predicate, ...]:
        bins = self._bins[self.names.index(predicates[0].feature)]
        return restate(predicates, bins, self.places[row])

    @override
    def propose_predicates(self) -> list[Predicate]:
        predicates = []
        for bins in self._bins:
            predicates += propose_for_column(bins)
        return predicates

    @override
    def match_predicates(self, predicates: Sequence[Predicate]) -> Array:
        is_met = np.empty((len(self), len(predicates)), dtype=bool)
        for number, predicate in enumerate(predicates):
            bins = self._bins[self.names.index(predicate.feature)]
            is_met[:, number] = find_matches(predicate, bins)[self.places]
        return is_met

    @override
    def read_inputs(self) -> Inputs:
        if not self.model.steps:
            return super().read_inputs()
        matrix = self._encode(self._fill_rows(self.places))
        if len(self.model.steps) > 1:
            return Inputs(self.model.steps[-1], matrix, self._trace_owners())
        # A column that is the same in every row is no reason, but a part of the bias.
        varies = self._codes.min(axis=1) < self._codes.max(axis=1)
        return Inputs(self.model.steps[-1], matrix, sparse.diags(varies * 1.0, format="csr"))

    @cached_property
    def _cells(self) -> list[list[Any]]:
        """The explained rows as lists, with None for a missing cell."""
        cells = self.pool.own.astype(object).to_numpy(copy=True)
        cells[self.pool.own.isna().to_numpy()] = None
        return list(cells.tolist())

    @cached_property
    def _bins(self) -> list[ColumnBins]:
        columns = self.pool.columns.items()
        return [ColumnBins(str(name), cells, self.pool.n_train) for name, cells in columns]

    @cached_property
    def _stand_ins(self) -> list[StandIns]:
        return list(map(StandIns, self._bins))

    @cached_property
    def _codes(self) -> Array:
        """The number of each cell's bin, in as few bytes as will do: columns by the pool's rows."""
        codes = np.array([bins.codes for bins in self._bins])
        return codes.astype(np.min_scalar_type(codes.max()))

    def _fill_rows(self, places: Array) -> Array:
        """Return what `CellPool.draw` needs to give these rows of the pool unchanged."""
        return np.repeat(places[:, None], len(self.names), axis=1)

    def _encode(self, places: Array) -> Any:
        """Return what the final estimator sees of these drawn rows, as a sparse matrix."""
        encoded = transform(self.model.steps[:-1], self.pool.draw(places))
        if not sparse.issparse(encoded):
            encoded = np.asarray(encoded, dtype=float)
        return sparse.csr_matrix(encoded)

    def _trace_owners(self) -> Any:
        """Return the estimator's inputs by columns, with a 1 where a column feeds an input.

        Encoders name their outputs in many ways, so this goes by experiment. One column at a time
        is shifted down by a row, and the inputs that then change are that column's.
        """
        training_places = np.arange(min(self.pool.n_train, _MOST_TRACED_ROWS))
        unshifted = self._fill_rows(np.concatenate([self.places, training_places]))
        encoded = self._encode(unshifted)
        feeds = np.zeros((encoded.shape[1], len(self.names)))
        for column in range(len(self.names)):
            shifted = unshifted.copy()
            shifted[:, column] = np.roll(shifted[:, column], 1)
            change = self._encode(shifted) - encoded
            changed_inputs = change.indices[np.abs(change.data) > 0]
            feeds[changed_inputs, column] = 1

        if (feeds.sum(axis=1) > 1).any():
            raise ModelError(
                "A step of this pipeline mixes columns, so its weights belong to no one column. "
                'Use "lime".'
            )
        return sparse.csr_matrix(feeds)

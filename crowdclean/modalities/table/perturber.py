"""Perturbing the rows of a table, by giving some of their columns other values."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse
from typing_extensions import override

from crowdclean.core.errors import DataError, ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import Inputs, ResamplingPerturber
from crowdclean.modalities.table.bins import ColumnBins
from crowdclean.modalities.table.predicates import find_matches, propose_for_column
from crowdclean.models.classifier import Classifier
from crowdclean.models.estimators import transform

# How many training rows help to find out which inputs of an estimator a column feeds.
_MOST_TRACED_ROWS = 1000


class TablePerturber(ResamplingPerturber):
    """Rows of a table. A column that is switched off takes its typical value in training.

    Args:
        model: The model to explain.
        rows: The rows to explain, as a DataFrame or an array. The model gets copies in that form.
        train: The training rows, from which other values and the bins are taken.

    Attributes:
        frame: The rows to explain.
        train: The training rows, with the same columns.
        as_array: Whether the model takes arrays rather than DataFrames.

    Raises:
        DataError: The training rows lack a column, or are fewer than two.
    """

    modality = "table"
    features_have_values = True

    def __init__(self, model: Classifier, rows: Any, train: Any) -> None:
        self.model = model
        self.as_array = not isinstance(rows, pd.DataFrame)
        self.frame = pd.DataFrame(rows).reset_index(drop=True)
        self.train = _read_training_rows(train, self.frame.columns)
        self.names = list(map(str, self.frame.columns))
        self.present = sparse.csr_matrix(np.ones(self.frame.shape))
        self.probabilities = self._predict(self.frame)

    @override
    def get_document(self, row: int) -> dict[str, Any]:
        return dict(zip(self.names, self._cells[row], strict=True))

    @override
    def predict_copies(self, row: int, switches: Array, masks: Array) -> Array:
        # A mask's 0 picks the typical cell, and its 1 the row's own.
        choices = pd.concat([self._typical_row, self.frame.iloc[[row]]])
        return self._predict(draw_cells(choices, masks[switches].astype(int)))

    @override
    def resample(self, n_copies: int, rng: Generator) -> tuple[Array, Array]:
        drawn = np.empty((len(self.names), n_copies), dtype=int)
        for column in range(len(self.names)):
            # Using every training row equally often takes some chance out of LIME's weights.
            rows = np.resize(rng.permutation(len(self.train)), n_copies)
            drawn[column] = rng.permutation(rows)
        probabilities = self._predict(draw_cells(self.train, drawn))
        bins = np.take_along_axis(self._find_bins(self.train), drawn, axis=1)
        return probabilities, bins

    @override
    def find_own_bins(self) -> Array:
        return self._find_bins(self.frame)

    @override
    def describe(self, row: int, feature: int) -> tuple[Predicate, ...]:
        return self._bins[feature].describe(self._cells[row][feature])

    @override
    def propose_predicates(self) -> list[Predicate]:
        predicates = []
        for name, cells in self.frame.items():
            predicates += propose_for_column(str(name), cells)
        return predicates

    @override
    def match_predicates(self, predicates: Sequence[Predicate]) -> Array:
        is_met = np.empty((len(self), len(predicates)), dtype=bool)
        for number, predicate in enumerate(predicates):
            cells = self.frame.iloc[:, self.names.index(predicate.feature)]
            is_met[:, number] = find_matches(predicate, cells)
        return is_met

    @override
    def read_inputs(self) -> Inputs:
        if not self.model.steps:
            return super().read_inputs()
        matrix = self._encode(self.frame)
        if len(self.model.steps) == 1:
            owners = sparse.identity(len(self.names), format="csr")
        else:
            owners = self._trace_owners()
        return Inputs(self.model.steps[-1], matrix, owners)

    @cached_property
    def _cells(self) -> list[list[Any]]:
        """The explained rows as lists, with None for a missing cell."""
        return list(self.frame.to_numpy(dtype=object, na_value=None).tolist())

    @cached_property
    def _bins(self) -> list[ColumnBins]:
        return [ColumnBins(str(name), cells) for name, cells in self.train.items()]

    @cached_property
    def _typical_row(self) -> pd.DataFrame:
        typical = {}
        for name, bins in zip(self.train.columns, self._bins, strict=True):
            typical[name] = pd.Series([bins.find_typical()], dtype=bins.train.dtype)
        return pd.DataFrame(typical)

    def _find_bins(self, frame: pd.DataFrame) -> Array:
        """Return the number of each cell's bin: columns by rows."""
        numbers = np.empty((len(self.names), len(frame)), dtype=np.int32)
        for column, bins in enumerate(self._bins):
            numbers[column] = bins.find(frame.iloc[:, column])
        return numbers

    def _as_model_input(self, frame: pd.DataFrame) -> Any:
        if self.as_array:
            return frame.to_numpy()
        return frame

    def _predict(self, frame: pd.DataFrame) -> Array:
        return self.model(self._as_model_input(frame))

    def _encode(self, frame: pd.DataFrame) -> Any:
        """Return what the final estimator sees of these rows, as a sparse matrix."""
        encoded = transform(self.model.steps[:-1], self._as_model_input(frame))
        if not sparse.issparse(encoded):
            encoded = np.asarray(encoded, dtype=float)
        return sparse.csr_matrix(encoded)

    def _trace_owners(self) -> Any:
        """Return the estimator's inputs by columns, with a 1 where a column feeds an input.

        Encoders name their outputs in many ways, so this goes by experiment. One column at a time
        is shifted down by a row, and the inputs that then change are that column's.
        """
        rows = pd.concat([self.frame, self.train.head(_MOST_TRACED_ROWS)], ignore_index=True)
        encoded = self._encode(rows)
        unshifted = np.tile(np.arange(len(rows)), (len(self.names), 1))
        feeds = np.zeros((encoded.shape[1], len(self.names)))
        for column in range(len(self.names)):
            shifted = unshifted.copy()
            shifted[column] = np.roll(shifted[column], 1)
            change = self._encode(draw_cells(rows, shifted)) - encoded
            changed_inputs = change.indices[np.abs(change.data) > 0]
            feeds[changed_inputs, column] = 1

        if (feeds.sum(axis=1) > 1).any():
            raise ModelError(
                "A step of this pipeline mixes columns, so its weights belong to no one column. "
                'Use "lime".'
            )
        return sparse.csr_matrix(feeds)


def draw_cells(frame: pd.DataFrame, rows: Array) -> pd.DataFrame:
    """Return new rows that are pieced together from the frame's cells, with their types unchanged.

    Args:
        frame: The rows to take cells from.
        rows: Columns by new rows: the row of the frame that each new cell comes from.
    """
    columns = {}
    for (name, cells), source_rows in zip(frame.items(), rows, strict=True):
        columns[name] = cells.array.take(source_rows)
    return pd.DataFrame(columns)


def _read_training_rows(train: Any, columns: pd.Index) -> pd.DataFrame:
    frame = pd.DataFrame(train).reset_index(drop=True)
    for column in columns:
        if column not in frame:
            raise DataError(
                f"train has no column {column!r}. Give it the same columns as the rows to explain."
            )
    if len(frame) < 2:
        raise DataError(
            "A row can only be explained against others. Pass the training rows as train=."
        )
    return frame[columns]

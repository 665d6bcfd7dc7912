"""Models of tables, whose features are columns."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

from crowdclean.core.errors import DataError, ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import Inputs, ResamplingPerturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.estimators import transform

_MISSING_BIN = -1
_UNSEEN_BIN = -2


class TablePerturber(ResamplingPerturber):
    """Rows of a DataFrame or an array. A dropped column takes its typical value in the training rows."""

    modality = "table"
    features_have_values = True

    def __init__(self, model: Classifier, rows: Any, train: Any) -> None:
        self.model, self.as_array = model, not isinstance(rows, pd.DataFrame)
        self.frame, self.train = (
            pd.DataFrame(each).reset_index(drop=True) for each in (rows, train)
        )
        if lacking := [column for column in self.frame if column not in self.train]:
            raise DataError(
                f"train has no column {lacking[0]!r}. Give it the same columns as the rows to explain."
            )
        self.train = self.train[self.frame.columns]
        if len(self.train) < 2:
            raise DataError(
                "A row can only be explained against others. Pass the training rows as train=."
            )
        self.names = [str(column) for column in self.frame]
        self.present = sparse.csr_matrix(np.ones(self.frame.shape))
        self.probabilities = self.predict(self.frame)

    def predict(self, frame: pd.DataFrame) -> Array:
        return self.model(frame.to_numpy() if self.as_array else frame)

    def get_document(self, row: int) -> dict[str, Any]:
        return dict(zip(self.names, self._cells[row], strict=True))

    @cached_property
    def _cells(self) -> list[list[Any]]:
        return list(self.frame.to_numpy(dtype=object, na_value=None).tolist())

    @cached_property
    def edges(self) -> list[Array | None]:
        """Where each column's quartile bins start; None for categories and for numbers with two values."""
        return [_find_edges(column, [25, 50, 75]) for _, column in self.train.items()]

    def resample(self, n_copies: int, rng: Generator) -> tuple[Array, Array]:
        """Return copies in which each column is drawn on its own from the training rows."""
        drawn = np.empty((len(self.names), n_copies), dtype=int)
        for column in range(len(self.names)):
            # Using every training row equally often takes some chance out of LIME's weights.
            rows = np.resize(rng.permutation(len(self.train)), n_copies)
            drawn[column] = rng.permutation(rows)
        probabilities = self.predict(draw_cells(self.train, drawn))
        bins = np.take_along_axis(self.find_bins(self.train), drawn, axis=1)
        return probabilities, bins

    def find_own_bins(self) -> Array:
        """Return each explained cell's quartile or category as a number: columns by rows."""
        return self.find_bins(self.frame)

    def find_bins(self, frame: pd.DataFrame) -> Array:
        """Each cell's quartile or category as a number: columns by rows."""
        bins = np.empty(frame.shape[::-1], dtype=np.int32)
        for number, ((name, column), edges) in enumerate(
            zip(frame.items(), self.edges, strict=True)
        ):
            if edges is None:
                found = pd.Index(self.train[name].dropna().unique()).get_indexer(column)
                bins[number] = np.where(found < 0, _UNSEEN_BIN, found)
            else:
                bins[number] = np.searchsorted(
                    edges, column.to_numpy(float, na_value=np.nan), side="right"
                )
            bins[number, column.isna().to_numpy()] = _MISSING_BIN
        return bins

    def describe(self, row: int, feature: int) -> tuple[Predicate, ...]:
        cell = self._cells[row][feature]
        (edges, bins) = self._bin_descriptions[feature]
        if cell is None or cell == "":
            return (Predicate(self.names[feature], "missing"),)
        return (
            bins[bisect_right(edges, cell)]
            if bins
            else (Predicate(self.names[feature], "==", _plain(cell)),)
        )

    @cached_property
    def _bin_descriptions(self) -> list[tuple[list[float], list[tuple[Predicate, ...]]]]:
        """For each column, its edges and what is true in each bin; nothing for categories."""
        described = []
        for name, found in zip(self.names, self.edges, strict=True):
            edges = [] if found is None else found.tolist()
            lows, highs = ([(Predicate(name, op, edge),) for edge in edges] for op in (">=", "<"))
            described.append(
                (
                    edges,
                    [
                        low + high
                        for low, high in zip([(), *lows], [*highs, ()], strict=True)
                        if edges
                    ],
                )
            )
        return described

    @cached_property
    def _typical(self) -> pd.DataFrame:
        """One row of medians and commonest categories."""
        typical = {}
        for (name, column), edges in zip(self.train.items(), self.edges, strict=True):
            known = column.dropna() if column.notna().any() else column
            value = (
                known.sort_values().iloc[len(known) // 2]
                if edges is not None
                else known.mode(dropna=False).iloc[0]
            )
            typical[name] = pd.Series([value], dtype=column.dtype)
        return pd.DataFrame(typical)

    def probe(self, row: int, switches: Array, masks: Array) -> Array:
        both = pd.concat([self._typical, self.frame.iloc[[row]]])
        return self.predict(draw_cells(both, masks[switches].astype(int)))

    def read_inputs(self) -> Inputs:
        if not self.model.steps:
            return super().read_inputs()

        def encode(frame: pd.DataFrame) -> Any:
            encoded = transform(self.model.steps[:-1], frame.to_numpy() if self.as_array else frame)
            return sparse.csr_matrix(
                encoded if sparse.issparse(encoded) else np.asarray(encoded, dtype=float)
            )

        matrix, estimator = encode(self.frame), self.model.steps[-1]
        if len(self.model.steps) == 1:
            return Inputs(estimator, matrix, sparse.identity(len(self.names), format="csr"))
        # An input belongs to the column whose shuffling changes it, whatever the encoder calls it.
        rows = pd.concat([self.frame, self.train.head(1000)], ignore_index=True)
        encoded = encode(rows)
        order = np.tile(np.arange(len(rows)), (len(self.names), 1))
        owned = []
        for column in range(len(self.names)):
            shifted = order.copy()
            shifted[column] = np.roll(shifted[column], 1)
            change = encode(draw_cells(rows, shifted)) - encoded
            owned.append(
                np.isin(np.arange(encoded.shape[1]), change.indices[np.abs(change.data) > 0])
            )
        if (np.sum(owned, axis=0) > 1).any():
            raise ModelError(
                'A step of this pipeline mixes columns, so its weights belong to no one column. Use "lime".'
            )
        return Inputs(estimator, matrix, sparse.csr_matrix(np.transpose(owned), dtype=float))

    def propose_predicates(self) -> list[Predicate]:
        predicates = []
        for name, (_, column) in zip(self.names, self.frame.items(), strict=True):
            if (edges := _find_edges(column, range(5, 100, 5))) is not None:
                predicates += [
                    Predicate(name, op, edge) for edge in edges.tolist() for op in ("<", ">=")
                ]
            else:
                commonest = [
                    _plain(value) for value in column.value_counts().index[:20] if value != ""
                ]
                predicates += [
                    Predicate(name, op, value) for op in ("==", "!=") for value in commonest
                ]
            predicates.append(Predicate(name, "missing"))
        return predicates

    def test(self, predicates: Sequence[Predicate]) -> Array:
        met = np.empty((len(self), len(predicates)), dtype=bool)
        for number, each in enumerate(predicates):
            column = self.frame.iloc[:, list(self.names).index(each.feature)]
            missing = column.isna() | column.isin([""])
            if each.op == "missing":
                met[:, number] = missing
            else:
                compare = {"<": column.lt, ">=": column.ge, "==": column.eq, "!=": column.ne}[
                    each.op
                ]
                met[:, number] = compare(each.constant).fillna(False) & ~missing
        return met


def draw_cells(frame: pd.DataFrame, rows: Array) -> pd.DataFrame:
    """New rows whose j-th column comes from the rows `rows[j]` of the frame, with its type unchanged."""
    return pd.DataFrame(
        {
            name: column.array.take(each)
            for (name, column), each in zip(frame.items(), rows, strict=True)
        }
    )


def _find_edges(column: pd.Series, percentiles: Sequence[int]) -> Array | None:
    """For each percentile the next value above it, so that a bin reads "under" a number that really occurs."""
    if not pd.api.types.is_numeric_dtype(column.dtype):
        return None
    values = np.sort(column.to_numpy(float, na_value=np.nan))
    values = values[~np.isnan(values)]
    if np.count_nonzero(np.diff(values)) < 2:
        return None
    above = np.searchsorted(
        values, values[np.array(percentiles) * (len(values) - 1) // 100], side="right"
    )
    return np.asarray(np.unique(values[np.minimum(above, len(values) - 1)]))


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value

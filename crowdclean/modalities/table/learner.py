"""Training models of tables, in which a feature is a column."""

from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    OneHotEncoder,
    SplineTransformer,
    StandardScaler,
)
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import DataError
from crowdclean.core.values import Array
from crowdclean.data.table import Table, as_category, choose_spellings, from_frame
from crowdclean.modalities.learner import (
    MAX_BACKGROUND,
    FeatureEffects,
    Learner,
    RowReader,
    TrainedModel,
)
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.table.columns import find_numeric, list_cells, parse_number
from crowdclean.modalities.table.dependence import measure_dependence, measure_importances
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.weighting import Weighting
from crowdclean.settings import Settings


class TableLearner(Learner):
    """Rows as typed columns. A vetoed column is never read.

    Gaps in numbers are filled in and the numbers standardised. Categories are one-hot encoded.

    Attributes:
        numeric: The columns that hold numbers.
        spellings: For each other column, how the training rows usually spell each category.
        frames: Each split's rows, as `type_columns` gives them.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self.features = list(train.contents[0])
        self.numeric = find_numeric(train.contents, settings.data)
        self.spellings = {}
        for column in self.features:
            if column not in self.numeric:
                self.spellings[column] = choose_spellings(list_cells(train.contents, column))

        reader = self._make_reader(self.features)
        self.frames = {}
        for name, split in self.splits.items():
            self.frames[name] = reader.transform(split.contents)

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber that draws its values from a sample of the training rows."""
        train = model.read(TRAIN, self.sample_rows(TRAIN, MAX_BACKGROUND))
        return TablePerturber(Classifier.wrap(model.pipeline[1:]), model.read(split, rows), train)

    @override
    def measure_feature_effects(self, model: TrainedModel) -> FeatureEffects | None:
        """Return each column's importance, and the dependence on the three most important."""
        if model.is_empty:
            return None
        importances = measure_importances(model)
        strongest = importances["feature"].head(3).tolist()
        return FeatureEffects(importances, measure_dependence(model, strongest))

    def _make_reader(self, columns: list[str]) -> FunctionTransformer:
        options = {
            "columns": columns,
            "spellings": self.spellings,
            "decimal": self.settings.data.decimal,
        }
        return FunctionTransformer(type_columns, kw_args=options)

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        kept = list(compress(self.features, weighting.weights != 0))
        steps = [
            ("read", self._make_reader(kept)),
            ("encode", self._make_encoder(kept)),
            ("classify", self.build_estimator()),
        ]

        def read(split: str, rows: Array) -> pd.DataFrame:
            return self.frames[split].iloc[rows][kept]

        return Pipeline(steps), read

    def _make_encoder(self, columns: list[str]) -> ColumnTransformer:
        imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
        if self.settings.model.kind == "naive-bayes":
            # Naive Bayes counts things, so it gets numbers as bins, which are splines of degree 0.
            scaler = SplineTransformer(n_knots=8, degree=0, extrapolation="constant")
        else:
            scaler = StandardScaler()
        one_hot = OneHotEncoder(
            handle_unknown="infrequent_if_exist", min_frequency=2, max_categories=100
        )
        numeric = [column for column in columns if column in self.numeric]
        categorical = [column for column in columns if column not in self.numeric]
        encoders = [
            ("numbers", make_pipeline(imputer, scaler), numeric),
            ("categories", one_hot, categorical),
        ]
        return ColumnTransformer(encoders, sparse_threshold=0)


def type_columns(
    records: Any,
    *,
    columns: Sequence[str],
    spellings: Mapping[str, Mapping[str, str]],
    decimal: str,
) -> pd.DataFrame:
    """Return these columns, with numbers as floats and categories spelled as in training.

    Exported pipelines name this function and its arguments, so it must keep them.

    Args:
        records: A DataFrame, or rows as dictionaries.
        columns: The columns to return.
        spellings: For each column of categories, each category's usual spelling. Any column that
            is not in here holds numbers.
        decimal: The decimal mark of numbers that are given as text.

    Raises:
        DataError: A column is lacking, or a column of numbers holds something else.
    """
    frame = records
    if not isinstance(records, pd.DataFrame):
        frame = pd.DataFrame(list(records))
    table = from_frame("the records", frame)
    typed = {}
    for column in columns:
        cells = table.cells(column)
        if column in spellings:
            typed[column] = _respell(cells, spellings[column])
        elif pd.api.types.is_numeric_dtype(frame.iloc[:, table.find(column)]):
            # These cells were real numbers, which Python has written out with a point.
            typed[column] = _parse_numbers(table, column, cells, ".")
        else:
            typed[column] = _parse_numbers(table, column, cells, decimal)
    return pd.DataFrame(typed)


def _respell(cells: list[str], spellings: Mapping[str, str]) -> pd.Series:
    categories = [spellings.get(as_category(cell), cell) for cell in cells]
    return pd.Series(categories, dtype=object)


def _parse_numbers(table: Table, column: str, cells: list[str], decimal: str) -> pd.Series:
    numbers = []
    for row, cell in enumerate(cells):
        number = parse_number(cell, decimal)
        if number is None:
            raise DataError(
                f"{table.locate(row)}: {cell!r} in {column!r} is not a number. Correct it."
            )
        numbers.append(number)
    return pd.Series(numbers, dtype=float)

"""Models of tables, in which a feature is a column."""

from collections.abc import Mapping, Sequence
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

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import DataError
from crowdclean.core.values import Array
from crowdclean.data.table import as_category, choose_spellings, from_frame
from crowdclean.modalities.learner import (
    MAX_BACKGROUND,
    FeatureEffects,
    Learner,
    RowReader,
    TrainedModel,
)
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.table.columns import find_numeric, parse_number
from crowdclean.modalities.table.dependence import measure_dependence, measure_importances
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.models.classifier import Classifier
from crowdclean.settings import Settings


class TableLearner(Learner):
    """Numbers are filled in and standardised, categories are one-hot, and a vetoed column is never read."""

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self.features = list(train.contents[0])
        self.numeric = find_numeric(train.contents, settings.data)
        rows = [row for row in train.contents if isinstance(row, dict)]
        categorical = (column for column in self.features if column not in self.numeric)
        self.spellings = {
            column: choose_spellings(row[column] for row in rows) for column in categorical
        }
        reader = self._make_reader(self.features)
        self.frames = {
            name: reader.transform(split.contents) for name, split in self.splits.items()
        }

    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber that draws its values from a sample of the training rows."""
        train = model.read(TRAIN, self.sample_rows(TRAIN, MAX_BACKGROUND))
        return TablePerturber(Classifier.wrap(model.pipeline[1:]), model.read(split, rows), train)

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

    def _build_pipeline(self, weights: Array, closed: bool) -> tuple[Pipeline, RowReader]:
        kept = [column for column, weight in zip(self.features, weights, strict=True) if weight]
        # Naive Bayes counts, so it gets numbers as bins: splines of degree 0.
        bins = SplineTransformer(n_knots=8, degree=0, extrapolation="constant")
        scale = bins if self.settings.model.kind == "naive-bayes" else StandardScaler()
        numbers = make_pipeline(
            SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True), scale
        )
        categories = OneHotEncoder(
            handle_unknown="infrequent_if_exist", min_frequency=2, max_categories=100
        )
        encoder = ColumnTransformer(
            [
                ("numbers", numbers, [column for column in kept if column in self.numeric]),
                (
                    "categories",
                    categories,
                    [column for column in kept if column not in self.numeric],
                ),
            ],
            sparse_threshold=0,
        )
        steps = [
            ("read", self._make_reader(kept)),
            ("encode", encoder),
            ("classify", self.build_estimator()),
        ]
        return (Pipeline(steps), lambda split, rows: self.frames[split].iloc[rows][kept])


def type_columns(
    records: Any,
    *,
    columns: Sequence[str],
    spellings: Mapping[str, Mapping[str, str]],
    decimal: str,
) -> pd.DataFrame:
    """These columns of a DataFrame or a list of rows: numbers as floats, and categories as spelled in training."""
    frame = records if isinstance(records, pd.DataFrame) else pd.DataFrame(list(records))
    table, typed = from_frame("the records", frame), dict[str, Any]()
    for column in columns:
        cells = table.cells(column)
        if column in spellings:
            typed[column] = pd.Series(
                [spellings[column].get(as_category(cell), cell) for cell in cells], dtype=object
            )
            continue
        as_text = not pd.api.types.is_numeric_dtype(frame.iloc[:, table.find(column)])
        numbers = [parse_number(cell, decimal if as_text else ".") for cell in cells]
        if None in numbers:
            row = numbers.index(None)
            raise DataError(
                f"{table.locate(row)}: {cells[row]!r} in {column!r} is not a number. Correct it."
            )
        typed[column] = pd.Series(numbers, dtype=float)
    return pd.DataFrame(typed)

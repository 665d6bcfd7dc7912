"""Training models of tables, in which a feature is a column."""

from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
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
from crowdclean.core.values import Array
from crowdclean.data.records import from_frame
from crowdclean.data.table import as_category, choose_spellings
from crowdclean.modalities.learner import (
    MAX_BACKGROUND,
    FeatureEffects,
    Learner,
    RowReader,
    TrainedModel,
)
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.table.columns import find_types, list_cells, read_dates, read_numbers
from crowdclean.modalities.table.dependence import measure_dependence, measure_importances
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.pipelines import picks_columns
from crowdclean.settings import Settings


class TableLearner(Learner):
    """Rows as typed columns. A vetoed column is never read.

    Gaps in numbers are filled in and the numbers standardised. Dates count as numbers of days.
    Categories are one-hot encoded. A researcher's pipeline that picks its columns by name does
    all that itself, and a vetoed column then holds the same value in every row.

    Attributes:
        types: The columns that hold numbers or dates.
        spellings: For each other column, how the training rows usually spell each category.
        frames: Each split's rows, as `type_columns` gives them.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self.features = list(train.contents[0])
        self.types = find_types(train.contents, settings.data)
        self.spellings = {}
        for column in self.features:
            if self.types.holds_categories(column):
                self.spellings[column] = choose_spellings(list_cells(train.contents, column))

        reader = self.make_reader(self.features)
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

    def make_filler(self, kept: list[str]) -> FunctionTransformer:
        """Return a step that adds the columns that are not kept, each with one value throughout."""
        constants = {}
        for column in self.features:
            if column not in kept:
                constants[column] = self.frames[TRAIN][column].dropna().min()
        options = {"constants": constants, "columns": self.features}
        return FunctionTransformer(fill_columns, kw_args=options)

    def make_reader(self, columns: list[str]) -> FunctionTransformer:
        """Return a step that takes these columns out of rows, and gives them their types."""
        options = {
            "columns": columns,
            "spellings": self.spellings,
            "decimal": self.settings.data.decimal,
            "dates": self.types.dates,
            "missing": self.settings.data.missing,
        }
        return FunctionTransformer(type_columns, kw_args=options)

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        kept = list(compress(self.features, weighting.weights != 0))
        estimator = self.build_estimator()
        encoder = self.make_filler(kept) if picks_columns(estimator) else self.make_encoder(kept)
        steps = [("read", self.make_reader(kept)), ("encode", encoder), ("classify", estimator)]

        def read(split: str, rows: Array) -> pd.DataFrame:
            return self.frames[split].iloc[rows][kept]

        return Pipeline(steps), read

    def make_encoder(self, columns: list[str]) -> ColumnTransformer:
        """Return an unfitted step that turns these typed columns into numbers."""
        imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
        if self.settings.model.kind == "naive-bayes":
            # Naive Bayes counts things, so it gets numbers as bins, which are splines of degree 0.
            scaler = Bins(n_knots=8, degree=0, extrapolation="constant")
        else:
            scaler = StandardScaler()
        one_hot = OneHotEncoder(
            handle_unknown="infrequent_if_exist", min_frequency=2, max_categories=100
        )
        numeric = [column for column in columns if column in self.types.numbers]
        dates = [column for column in columns if column in self.types.dates]
        categorical = [column for column in columns if self.types.holds_categories(column)]
        as_days = FunctionTransformer(count_days, feature_names_out="one-to-one")
        encoders = [
            ("numbers", make_pipeline(imputer, scaler), numeric),
            ("dates", make_pipeline(as_days, imputer, scaler), dates),
            ("categories", one_hot, categorical),
        ]
        return ColumnTransformer(encoders, sparse_threshold=0)


class Bins(SplineTransformer):  # type: ignore[misc]
    """Splines of degree 0, whose last bin takes numbers above all those in training.

    Scikit-learn's own fail on such a number. Exported pipelines name this class.
    """

    def transform(self, X: Any) -> Any:
        """Return a column for each bin of each number."""
        highest = [spline.t[-1] for spline in self.bsplines_]
        return super().transform(np.minimum(X, highest))


def type_columns(
    records: Any,
    *,
    columns: Sequence[str],
    spellings: Mapping[str, Mapping[str, str]],
    decimal: str,
    dates: Mapping[str, str | None] = {},
    missing: Sequence[str] = (),
) -> pd.DataFrame:
    """Return these columns, with numbers as floats, dates as such and categories as in training.

    Exported pipelines name this function and its arguments, so it must keep them.

    Args:
        records: A DataFrame, or rows as dictionaries.
        columns: The columns to return.
        spellings: For each column of categories, each category's usual spelling.
        decimal: The decimal mark of numbers that are given as text.
        dates: For each column of dates, whether the day or the month comes first. A column that is
            neither here nor in `spellings` holds numbers.
        missing: The study's own words for a gap.

    Raises:
        DataError: A column is lacking, or a column of numbers or dates holds something else.
    """
    frame = records
    if not isinstance(records, pd.DataFrame):
        frame = pd.DataFrame(list(records))
    table = from_frame("the records", frame)
    typed = {}
    for column in columns:
        if column in spellings:
            typed[column] = _respell(table.cells(column), spellings[column])
        elif column in dates:
            values = read_dates(table, column, dates[column], missing)
            typed[column] = pd.Series(values, dtype="datetime64[us]")
        else:
            mark = "." if _holds_real_numbers(frame, table.find(column)) else decimal
            typed[column] = pd.Series(read_numbers(table, column, mark, missing), dtype=float)
    return pd.DataFrame(typed)


def fill_columns(
    frame: pd.DataFrame, *, constants: Mapping[str, Any], columns: Sequence[str]
) -> pd.DataFrame:
    """Return all the columns, some filled with a constant. Exported pipelines name it."""
    filled = frame.copy()
    for column, value in constants.items():
        filled[column] = value
    return filled[list(columns)]


def count_days(dates: pd.DataFrame) -> pd.DataFrame:
    """Return dates as days since 1970, with NaN for a gap. Exported pipelines name it."""
    return (dates.astype("datetime64[us]") - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)


def _holds_real_numbers(frame: pd.DataFrame, position: int | None) -> bool:
    """Return whether a column's cells were no text, so that Python wrote them with a point."""
    return position is not None and pd.api.types.is_numeric_dtype(frame.iloc[:, position])


def _respell(cells: list[str], spellings: Mapping[str, str]) -> pd.Series:
    categories = [spellings.get(as_category(cell), cell) for cell in cells]
    return pd.Series(categories, dtype=object)

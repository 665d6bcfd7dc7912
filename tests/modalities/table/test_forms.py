import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from crowdclean import explain
from crowdclean.core.errors import DataError, ModelError
from tests.support.explained_models import PASSENGERS, as_two_classes, train_on_passengers

METHODS = ["lime", "greedy", "rules"]
ROWS = PASSENGERS[:200]
CHILD = int(ROWS["age"].idxmin())


def read_first_reason(model, rows, method, train, row=CHILD):
    [found] = explain(model, rows[row : row + 1], method, train=train, samples=500)
    feature = next(iter(found.weights))
    return feature, found.conditions[feature][0]


@pytest.mark.parametrize("method", [*METHODS, "contributions"])
@pytest.mark.parametrize("convert", [pl.from_pandas, pd.DataFrame.to_numpy])
def test_another_form_of_the_same_rows_gets_the_same_explanation(convert, method):
    model = train_on_passengers(LogisticRegression())
    expected = explain(model, ROWS[:3], method, train=ROWS, samples=500)
    assert explain(model, convert(ROWS[:3]), method, train=convert(ROWS), samples=500) == expected
    assert explain(model, convert(ROWS[:3]), method, train=ROWS, samples=500) == expected


@pytest.mark.parametrize("method", METHODS)
def test_numbers_in_a_mixed_array_are_numbers(method):
    def model(rows):
        assert rows.dtype == object
        return as_two_classes(0.1 + 0.8 * (rows[:, 0].astype(float) < 20))

    rows = ROWS.to_numpy()
    feature, condition = read_first_reason(model, rows, method, rows)
    assert (feature, condition.op) == ("0", "==" if method == "greedy" else "<")
    assert read_first_reason(model, rows, method, ROWS)[0] == "age"


@pytest.mark.parametrize("method", METHODS)
def test_a_function_gets_polars_rows_with_their_dates(method):
    def model(rows):
        assert rows.schema["born"] == pl.Date
        return as_two_classes(0.1 + 0.8 * (rows["born"].dt.year() > 1990).to_numpy())

    rows = pl.from_pandas(ROWS).with_columns(born=pl.date(2010 - pl.col("age"), 1, 1))
    feature, condition = read_first_reason(model, rows, method, rows)
    assert feature == "born"
    assert condition.constant.endswith("-01-01")


@pytest.mark.parametrize("method", [*METHODS, "contributions"])
def test_sparse_rows_stay_sparse(method):
    rows = sparse.csr_matrix(np.random.default_rng(0).random((100, 5)) > 0.7, dtype=float)
    is_set = rows[:, 3].toarray().ravel()
    model = make_pipeline(StandardScaler(with_mean=False), LogisticRegression()).fit(rows, is_set)
    assert read_first_reason(model, rows, method, rows, is_set.argmax())[0] == "3"


@pytest.mark.parametrize("method", ["lime", "greedy", "contributions"])
def test_a_column_of_text_that_decides_is_the_reason(method):
    moods = np.where(np.arange(len(ROWS)) % 2, "lovely", "awful")
    rows = ROWS.assign(review=[f"A {mood} trip, number {n}" for n, mood in enumerate(moods)])
    encoder = make_column_transformer((TfidfVectorizer(), "review"), (OneHotEncoder(), ["deck"]))
    model = make_pipeline(encoder, LogisticRegression()).fit(rows, moods)
    assert read_first_reason(model, rows, method, rows)[0] == "review"


def test_a_categorical_column_keeps_its_categories_in_order():
    def model(rows):
        return as_two_classes(0.1 + 0.8 * (rows["deck"].cat.codes == 0))

    train = ROWS.astype({"deck": pd.CategoricalDtype(["C", "B", "A"])})
    rows = pd.DataFrame({"age": [3], "fare": [0.5], "deck": pd.Categorical(["C"])})
    assert read_first_reason(model, rows, "lime", train, 0)[0] == "deck"


def test_rules_ignore_the_other_columns_of_the_training_rows():
    model = train_on_passengers(LogisticRegression())
    with_answers = ROWS.assign(answer=model.predict(ROWS))
    expected = explain(model, ROWS, "rules")
    assert explain(model, ROWS, "rules", train=with_answers) == expected
    assert any(found.rule for found in expected)


@pytest.mark.parametrize(
    ("rows", "error", "message"),
    [
        (sparse.eye(2, 5000), DataError, "have 5,000 columns.* give the texts"),
        (ROWS.to_numpy()[:, :2], DataError, "3 columns were expected, but the rows .* have 2"),
        (ROWS[["age", "age", "deck"]], DataError, "Two columns are named 'age'"),
        (ROWS[["age", "deck"]], ModelError, "failed on these documents.*fare"),
        (5, DataError, "holds no documents"),
    ],
)
def test_rows_that_cannot_be_explained_are_refused(rows, error, message):
    with pytest.raises(error, match=message):
        explain(train_on_passengers(LogisticRegression()), rows)

import numpy as np
import pandas as pd
import pytest

from crowdclean import explain
from crowdclean.core.predicates import Predicate
from tests.support.explained_models import PASSENGERS, as_two_classes


def test_a_table_is_explained_by_bins_of_the_training_rows():
    rng = np.random.default_rng(0)
    ages = rng.integers(0, 80, 400).astype(float)
    ages[::10] = np.nan
    train = pd.DataFrame(
        {"age": ages, "deck": rng.choice(["A", "B"], 400), "noise": rng.random(400)}
    )

    def model(rows):
        return as_two_classes(0.1 + 0.6 * (rows["age"] < 15) + 0.2 * (rows["deck"] == "A"))

    rows = pd.DataFrame({"age": [4, np.nan], "deck": ["A", "B"], "noise": [0.5, 0.5]})
    child, unknown = explain(model, rows, train=train, words=2)
    assert child.label == 1
    assert list(child.weights) == ["age", "deck"]
    assert child.weights["deck"] == pytest.approx(0.2, abs=0.02)
    assert "age is under" in child._repr_html_()
    assert "age is not known" in unknown._repr_html_()
    assert explain(model, rows[1:], train=train, words=2) == [unknown]


def list_reasons(model, rows):
    [found] = explain(model, pd.DataFrame(rows), train=PASSENGERS)
    return found.weights


def test_an_unseen_category_that_decides_is_the_reason():
    def model(rows):
        return as_two_classes(0.1 + 0.8 * (rows["deck"] == "Z"))

    reasons = list_reasons(model, {"age": [30], "fare": [0.5], "deck": ["Z"]})
    assert reasons == pytest.approx({"deck": 0.8}, abs=0.02)


def test_an_unseen_category_that_decides_with_another_column_brings_that_along():
    def model(rows):
        return as_two_classes(0.1 + 0.8 * ((rows["deck"] == "Z") & (rows["age"] > 60)))

    assert set(list_reasons(model, {"age": [70], "fare": [0.5], "deck": ["Z"]})) == {"age", "deck"}


def test_a_value_beyond_the_training_rows_that_decides_is_the_reason():
    def model(rows):
        return as_two_classes(np.where(rows["fare"] > 5, 0.9, rows["age"] / 80))

    reasons = list_reasons(model, {"age": [30], "fare": [9.0], "deck": ["A"]})
    assert reasons == pytest.approx({"fare": 0.9 - 30 / 80})


def test_a_code_is_a_reason_only_where_the_model_knows_it():
    rows = PASSENGERS.assign(ticket=[f"T{number}" for number in range(len(PASSENGERS))])

    def model(rows):
        return as_two_classes(0.6 + rows["fare"] / 10 + 0.2 * (rows["ticket"] == "T0"))

    known, *others = explain(model, rows[:30], train=rows)
    assert list(known.weights) == ["ticket", "fare"]
    assert known.weights["ticket"] == pytest.approx(0.2)
    assert all(list(found.weights) == ["fare"] for found in others)


def test_a_day_of_the_week_that_decides_is_the_reason_though_no_quartile_shows_it():
    def model(rows):
        is_weekend = rows["day"].dt.day_of_week > 4
        return as_two_classes(0.1 + 0.7 * is_weekend + 0.1 * (rows["age"] < 40))

    train = PASSENGERS.assign(day=pd.date_range("2024-01-01", periods=len(PASSENGERS)))
    [sunday] = explain(model, train[6:7], train=train)
    assert next(iter(sunday.weights)) == "day"
    assert sunday.weights["day"] == pytest.approx(0.5, abs=0.2)
    assert sunday.conditions["day"] == (Predicate("day", "==", "2024-01-07"),)


def test_one_number_among_many_that_decides_is_the_reason():
    def model(rows):
        return as_two_classes(0.1 + 0.8 * (rows["age"] == 17))

    reasons = list_reasons(model, {"age": [17], "fare": [0.5], "deck": ["A"]})
    assert reasons == pytest.approx({"age": 0.8}, abs=0.1)

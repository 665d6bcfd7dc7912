import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.core.predicates import Predicate
from crowdclean.explainers.phrases import write_phrase
from crowdclean.modalities.table.bins import ColumnBins
from crowdclean.settings import Wording


def sort_into_bins(train, cells, dtype=None):
    """Return the bins of a column "x", and the places of the cells after the training ones."""
    bins = ColumnBins("x", pd.Series([*train, *cells], dtype=dtype), len(train))
    return bins, range(len(train), len(train) + len(cells))


def read_out(train, cells, dtype=None):
    bins, places = sort_into_bins(train, cells, dtype)
    return [write_phrase("x", bins.describe(place), Wording()) for place in places]


def test_numbers_fall_into_quartiles_that_start_at_real_values():
    bins, places = sort_into_bins(range(10, 90, 10), [29, 30, 69, 99, None])
    assert bins.codes[places].tolist() == [1, 2, 3, 4, 0]
    assert bins.find_outlying()[places].tolist() == [False, False, False, True, False]
    assert [bins.describe(place) for place in places] == [
        (Predicate("x", "<", 30),),
        (Predicate("x", ">=", 30), Predicate("x", "<", 50)),
        (Predicate("x", ">=", 50), Predicate("x", "<", 70)),
        (Predicate("x", ">=", 70),),
        (Predicate("x", "missing"),),
    ]


def test_numbers_with_two_values_are_categories():
    bins, places = sort_into_bins([1, 0, 0], [1, 0, 7, None])
    assert bins.find_rare()[places].tolist() == [False, False, True, True]
    assert bins.describe(places[0]) == (Predicate("x", "==", 1),)


def test_whole_numbers_read_as_whole_numbers_unless_the_cell_is_not_one():
    siblings = [0, 0, 0, 1, 1, 2, 3, 4, 5, 8]
    assert read_out(siblings, [0, 1, 2, 8, 1.5, -1]) == [
        "x is 0",
        "x is 1",
        "x is from 2 to 3",
        "x is 4 or more",
        "x is from 1 to under 2",
        "x is under 1",
    ]
    assert read_out([0.5, 1, 2, 3, 4, 5, 6, 7], [2]) == ["x is from 2 to under 4"]


DAYS = pd.date_range("2020-01-01", periods=8)


@pytest.mark.parametrize(
    ("days", "dtype"),
    [(DAYS, None), (DAYS, object), (DAYS.date, object), (DAYS.date, "date32[pyarrow]")],
)
def test_dates_read_as_dates(days, dtype):
    assert read_out(days, [days[0], days[2], days[7], None], dtype) == [
        "x is before 2020-01-03",
        "x is 2020-01-03 or later, but before 2020-01-05",
        "x is 2020-01-07 or later",
        "x is not known",
    ]


def test_a_column_of_lists_is_refused():
    with pytest.raises(DataError, match="'x' holds more than single values"):
        sort_into_bins([["a"], ["b"]], [])

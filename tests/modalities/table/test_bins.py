import pandas as pd

from crowdclean.core.predicates import Predicate
from crowdclean.modalities.table.bins import ColumnBins


def test_numbers_fall_into_quartiles_that_start_at_real_values():
    bins = ColumnBins("age", pd.Series([10, 20, 30, 40, 50, 60, 70, 80]))
    assert bins.edges == [30, 50, 70]
    assert bins.find(pd.Series([29, 30, 69, 99, None])).tolist() == [0, 1, 2, 3, -1]
    assert bins.describe(29) == (Predicate("age", "<", 30),)
    assert bins.describe(30) == (Predicate("age", ">=", 30), Predicate("age", "<", 50))
    assert bins.describe(99) == (Predicate("age", ">=", 70),)
    assert bins.describe(None) == (Predicate("age", "missing"),)
    assert bins.find_typical() == 50


def test_numbers_with_two_values_are_categories():
    bins = ColumnBins("smokes", pd.Series([1, 0, 0]))
    assert bins.find(pd.Series([1, 0, 7, None])).tolist() == [0, 1, -2, -1]
    assert bins.describe(1) == (Predicate("smokes", "==", 1),)
    assert bins.find_typical() == 0

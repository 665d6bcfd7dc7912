import pandas as pd
import pytest

from crowdclean.core.errors import DataError
from crowdclean.modalities.table.cells import parse_number
from crowdclean.modalities.table.columns import find_types
from crowdclean.settings import Data
from tests.support.datasets import load_dataset


def find(cells, **keys):
    rows = [{"x": str(cell)} for cell in cells]
    return find_types(rows, Data(train="train.csv", table=True, **keys))


def make_table(cells):
    return pd.DataFrame({"x": cells, "label": ["ab"[row % 2] for row in range(len(cells))]})


@pytest.mark.parametrize(
    ("cell", "decimal", "expected"),
    [(" −1.5e2 ", ".", -150), ("1,5", ",", 1.5), ("1,5", ".", None), ("1.500", ",", None)],
)
def test_a_number_is_read_only_with_the_studys_decimal_mark(cell, decimal, expected):
    assert parse_number(cell, decimal) == expected


def test_a_column_is_numeric_if_nine_in_ten_filled_cells_are():
    assert find(["$1,200"] * 8 + ["3", "few"]).numbers == ["x"]
    assert find(["1"] * 8 + ["few", "few"]).numbers == []
    assert find(["1", "2"], categorical=["X"]).numbers == []
    assert find(["", ""]).numbers == []


@pytest.mark.parametrize(
    "gap", ["unknown", "Unknown ", "?", "??", "N/A", "n.a.", "--", "—", "(missing)", "not stated"]
)
def test_words_for_a_gap_do_not_turn_numbers_into_categories(gap):
    assert find([31, 45, gap, gap]).numbers == ["x"]


def test_an_unusual_word_among_many_numbers_is_refused_until_it_is_listed_as_a_gap():
    table = make_table([*range(20, 80, 2), *range(20, 80, 3), *["Verweigert"] * 20])
    with pytest.raises(DataError, match=r"row 50: 'Verweigert' in 'x'.* under missing"):
        load_dataset(table, table=True)
    notes = load_dataset(table, table=True, missing=["verweigert"]).notes
    assert notes[0].text.startswith("Columns of numbers: x (")


def test_the_order_of_day_and_month_is_taken_from_the_column_or_asked_for():
    assert find(["01.02.2024", "25.02.2024"]).dates == {"x": "day-first"}
    assert find(["1/2/2024", "2/25/2024", "unknown"]).dates == {"x": "month-first"}
    table = make_table([f"0{day}/02/2024" for day in range(1, 9)])
    with pytest.raises(DataError, match=r"row 0: '01/02/2024' in 'x' is not a clear date.*date_o"):
        load_dataset(table, table=True)
    notes = load_dataset(table, table=True, date_order="day-first").notes
    assert notes[0].text == "Columns of dates: x (day-first)."


def test_a_held_out_date_in_the_other_order_is_refused():
    train = make_table([f"{day}/02/2024" for day in range(10, 20)])
    with pytest.raises(DataError, match="'02/25/2024' in 'x' is not a date with the day first"):
        load_dataset(train, table=True, test=make_table(["02/25/2024"]))

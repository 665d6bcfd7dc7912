import math

import pytest

from crowdclean.modalities.table.columns import find_id_columns, find_numeric, parse_number
from crowdclean.settings import Data


@pytest.mark.parametrize(
    ("cell", "decimal", "expected"),
    [(" −1.5e2 ", ".", -150), ("1,5", ",", 1.5), ("1,5", ".", None), ("1.500", ",", None)],
)
def test_a_number_is_read_only_with_the_studys_decimal_mark(cell, decimal, expected):
    assert parse_number(cell, decimal) == expected


def test_a_gap_is_nan():
    assert math.isnan(parse_number(" N/A", "."))


def test_a_column_is_numeric_if_nine_in_ten_filled_cells_are():
    rows = [{"nine": "$1,200", "eight": "1", "code": "1", "blank": ""} for _ in range(8)]
    rows.append({"nine": "3", "eight": "few", "code": "2", "blank": ""})
    rows.append({"nine": "few", "eight": "few", "code": "3", "blank": ""})
    assert find_numeric(rows, Data(train="train.csv", table=True, categorical=["Code"])) == ["nine"]


def test_ids_are_shortcuts_but_measurements_are_not():
    rows = [{"ticket": str(row), "height": f"1.{row}", "deck": "A"} for row in range(20)]
    assert find_id_columns(rows, ["ticket", "height", "deck"]) == ["ticket"]

import datetime

import pytest

from crowdclean.data.records import write_cell
from crowdclean.data.table import Table, choose_spellings


@pytest.mark.parametrize(
    ("value", "cell"),
    [
        (None, ""),
        (float("nan"), ""),
        (3.0, "3"),
        (2.5, "2.5"),
        (1e20, "1e+20"),
        (datetime.datetime(2024, 3, 1), "2024-03-01"),
        (datetime.datetime(2024, 3, 1, 9), "2024-03-01 09:00:00"),
    ],
)
def test_a_typed_value_is_written_as_a_person_would_type_it(value, cell):
    assert write_cell(value) == cell


def test_the_commonest_spelling_wins_and_a_tie_goes_to_the_first_in_order():
    cells = ["spam", "Spam", "spam", "ham", "Ham"]
    assert choose_spellings(cells) == {"spam": "spam", "ham": "Ham"}


def test_an_exact_name_comes_before_a_loose_match():
    table = Table("t", ["Text", "text", "File_Number"], [["a", "b", "c"]], ["line 2"])
    assert table.find("text") == 1
    assert table.find("file number") == 2
    assert table.find("label") is None

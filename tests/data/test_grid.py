import pytest

from crowdclean.data.grid import find_header, from_grid


@pytest.mark.parametrize(
    ("grid", "wanted", "position"),
    [
        ([["Posts", "2024"], ["TEXT", "label"], ["a", "x"]], ["text", "label"], 1),
        ([["Posts", ""], ["body", "class"], ["a", "x"]], ["text", "label"], 1),
        ([["", "body", "class"], ["0", "a", "x"], ["1", "b", "y"]], [], 0),
    ],
)
def test_the_header_is_found_by_its_names_or_else_by_its_width(grid, wanted, position):
    assert find_header(grid, wanted) == position


def test_blank_rows_and_empty_cells_past_the_header_are_dropped():
    grid = [("1", ["a", "b", ""]), ("2", ["x", ""]), ("3", [" "]), ("4", ["y", "z", " "])]
    table = from_grid("t", grid, ["a"])
    assert table.columns == ["a", "b"]
    assert table.rows == [["x", ""], ["y", "z"]]
    assert table.locations == ["2", "4"]

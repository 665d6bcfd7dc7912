import pytest

from crowdclean.core.direction import find_direction


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("NASA تطلق صاروخا إلى القمر", "rtl"),
        ("https://example.org/a/very/long/address/of/a/page اقرأ هذا", "rtl"),
        ("iPhone חדש", "rtl"),
        ("سلام is how they greet you", "ltr"),
        ("火箭飞向月球", "ltr"),
        ("12 + 7 ?!", "auto"),
        ("", "auto"),
    ],
)
def test_a_text_runs_the_way_of_most_of_its_words(text, direction):
    assert find_direction(text) == direction

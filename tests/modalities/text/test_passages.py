import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdclean.core.words import split_words
from crowdclean.modalities.text.passages import excerpt, highlight

TEXTS = st.text("abT'’ \n\r-_1é\u0301İß火箭ก🚀<&", max_size=40) | st.text(max_size=40)


@given(TEXTS)
@settings(derandomize=True)
def test_highlighting_loses_no_character(text):
    pieces = highlight(text, set(split_words(text)))
    assert "".join(piece.text for piece in pieces) == text


@pytest.mark.parametrize(
    ("text", "word", "marked"),
    [
        ("Rocket rocket ROCKET puck", "rocket", ["Rocket", "rocket", "ROCKET"]),
        ("<b>rocket</b> &amp; moon", "moon", ["moon"]),
        ("🚀 moon", "moon", ["moon"]),
        ("ice\r\nrink", "rink", ["rink"]),
        ("𠀀的cafe\u0301", "café", ["cafe\u0301"]),
        ("An X-ray, not a ray", "x-ray", ["X-ray"]),
    ],
)
def test_every_occurrence_of_a_word_is_highlighted(text, word, marked):
    assert [piece.text for piece in highlight(text, {word}) if piece.word] == marked


def test_a_long_text_is_cut_to_the_passages_round_its_words():
    filler = "filler " * 500
    first, second = excerpt(f"{filler}rocket {filler}moon", {"rocket", "moon"})
    assert [piece.word for piece in first if piece.word] == ["rocket"]
    assert [piece.word for piece in second if piece.word] == ["moon"]
    assert sum(len(piece.text) for piece in [*first, *second]) < 300

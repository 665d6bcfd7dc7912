import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crowdclean.core.words import cut_words, find_words, split_words

TEXTS = st.text("abT'’ \n\r-_1é\u0301İß火箭ก🚀<&", max_size=40) | st.text(max_size=40)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Rocket rocket ROCKET puck", ["rocket"] * 3 + ["puck"]),
        ("It doesn’t; God's x-ray", ["it", "doesn't", "god", "ray"]),
        ("caf\u00e9 cafe\u0301 किताब", ["café", "café", "किताब"]),
        ("l'ouest de la mer Égée", ["ouest", "de", "la", "mer", "égée"]),
        ("火箭飞向月球", ["火箭", "飞", "向", "月球"]),
        ("?! a", []),
        ("x" * 5000 + " moon", ["moon"]),
    ],
)
def test_words_are_what_a_reader_calls_words(text, words):
    assert split_words(text) == words


@given(TEXTS)
@settings(derandomize=True, max_examples=400)
def test_the_quick_split_agrees_with_the_one_that_gives_positions(text):
    assert split_words(text) == [span.word for span in find_words(text)]


def test_cutting_removes_every_spelling():
    assert cut_words(["Rocket to the ROCKET moon"], {"rocket"}) == ["to the moon"]
    assert cut_words(["Rocket to the moon"], {"rocket"}, invert=True) == ["Rocket"]

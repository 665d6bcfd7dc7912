from crowdclean.modalities.text import TextModality
from crowdclean.modalities.text.passages import Piece


def test_a_short_text_is_shown_once():
    shown = TextModality().show("To the Moon!", {"moon"})
    assert shown.passages == [[Piece("To the "), Piece("Moon", "moon"), Piece("!")]]
    assert shown.whole == []


def test_a_long_text_is_shown_as_passages_and_also_whole():
    filler = "and so on " * 100
    shown = TextModality().show(f"{filler}moon {filler}", {"moon"})
    (passage,) = shown.passages
    assert passage[::2] == [Piece("… "), Piece("moon", "moon"), Piece(" …")]
    assert shown.whole == [Piece(filler), Piece("moon", "moon"), Piece(f" {filler}")]

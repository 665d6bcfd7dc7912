"""The one tokeniser: it serves training, explaining, highlighting and vetoes."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import regex

LONGEST_WORD = 100  # Anything longer is an encoded attachment or a rule of underscores.

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_FIRST = rf"[[\p{{L}}\p{{N}}_]--[{_UNSPACED}]]"
_NEXT = rf"[[\p{{L}}\p{{N}}\p{{M}}_\u200c\u200d]--[{_UNSPACED}]]"
_NEGATION = (
    r"(?:['’][tT]\b)?"  # "doesn't" is one word, while "God's" and "l'ouest" hold "god" and "ouest".
)
_TOKEN = regex.compile(
    rf"{_FIRST}{_NEXT}*{_NEGATION}|(?P<unspaced>[{_UNSPACED}][{_UNSPACED}\p{{M}}]*)", regex.V1
)
_ASCII_WORD = regex.compile(rf"[a-z0-9_]+{_NEGATION}")


class Span(NamedTuple):
    """Where a word stands in a text."""

    start: int
    end: int
    word: str


def fold(text: str) -> str:
    """The spelling under which differently typed forms of a word are one."""
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


def find_words(text: str) -> Iterator[Span]:
    """Every word of a text with its place. Single letters and digits are not words."""
    for match in _TOKEN.finditer(text):
        if match.lastgroup:
            yield from _segment(match[0], match.start())
        elif 1 < len(word := fold(match[0])) <= LONGEST_WORD:
            yield Span(match.start(), match.end(), word)


def split_words(text: str) -> list[str]:
    """The words of `find_words` without their places, several times as fast."""
    words: list[str] = []
    for line in [text] if text.isascii() else text.split("\n"):
        if line.isascii():
            words += [
                word for word in _ASCII_WORD.findall(line.lower()) if 1 < len(word) <= LONGEST_WORD
            ]
        else:
            words += [span.word for span in find_words(line)]
    return words


def _segment(run: str, start: int) -> Iterator[Span]:
    """The words in a run of a script that is written without spaces, by ICU's dictionaries."""
    from icu4py.breakers import WordBreaker

    for word in WordBreaker(run, "und"):
        if word[0].isalnum() and len(word) <= LONGEST_WORD:
            yield Span(start, start + len(word), fold(word))
        start += len(word)


def cut_words(texts: Iterable[str], words: Collection[str], *, invert: bool = False) -> list[str]:
    """The texts with each of these words replaced by a space; if `invert`, each other word."""
    cut = []
    for text in texts:
        pieces, position = [], 0
        for span in find_words(text):
            if (span.word in words) != invert:
                pieces.append(text[position : span.start])
                position = span.end
        # Evening out the spaces leaves no trace of where a word stood.
        cut.append(
            " ".join(" ".join([*pieces, text[position:]]).split()) if words or invert else text
        )
    return cut

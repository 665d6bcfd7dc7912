"""The one tokeniser, which serves training, explaining, highlighting and vetoes."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import regex

LONGEST_WORD = 100  # Anything longer is an encoded attachment or a line of underscores.

# The scripts that are written without spaces between words.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_RUN = rf"[{_UNSPACED}][{_UNSPACED}\p{{M}}]*"

# In other scripts, a word starts with a letter, digit or underscore. Marks and joiners may follow.
_FIRST = rf"[[\p{{L}}\p{{N}}_]--[{_UNSPACED}]]"
_NEXT = rf"[[\p{{L}}\p{{N}}\p{{M}}_\u200c\u200d]--[{_UNSPACED}]]"
# "doesn't" is one word. Any other apostrophe splits, so "God's" holds "god".
_NEGATION = r"(?:['’][tT]\b)?"

_TOKEN = regex.compile(rf"{_FIRST}{_NEXT}*{_NEGATION}|(?P<unspaced>{_UNSPACED_RUN})", regex.V1)
_ASCII_WORD = regex.compile(rf"[a-z0-9_]+{_NEGATION}")

# For `str.translate`: leaves an ASCII text's words and apostrophes, in lower case.
_BLANK_OTHERS = {code: re.sub(r"[^\w']", " ", chr(code).lower()) for code in range(128)}
_SPLITTING_APOSTROPHE = re.compile(r"'(?:(?<!\w')|(?!t\b))")


class Span(NamedTuple):
    """Where a word stands in a text.

    Attributes:
        start: The position of its first character.
        end: The position after its last character.
        word: Its folded spelling, which may differ from `text[start:end]`.
    """

    start: int
    end: int
    word: str


def fold(text: str) -> str:
    """Return the text in lower case, with composed accents and straight apostrophes.

    Forms of a word that were only typed differently are then equal.
    """
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", text.lower()).replace("’", "'")


def find_words(text: str) -> Iterator[Span]:
    """Yield every word of a text with its position, in reading order.

    A single letter or digit is not a word, except in a script that is written without spaces.
    """
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "unspaced":
            yield from _segment(match[0], match.start())
            continue
        word = fold(match[0])
        if 1 < len(word) <= LONGEST_WORD:
            yield Span(match.start(), match.end(), word)


def split_words(text: str) -> list[str]:
    """Return the words of `find_words` without their positions, several times as fast."""
    if text.isascii():
        return _split_ascii(text)
    # Even in such a text most lines are often ASCII, and those can take the quick way.
    words = []
    for line in text.split("\n"):
        if line.isascii():
            words += _split_ascii(line)
        else:
            words += [span.word for span in find_words(line)]
    return words


def split_roughly(text: str) -> list[str]:
    """Return the words of `split_words`, perhaps among pieces too short or too long to be one.

    That is quicker again, and good enough for looking words up in a vocabulary.
    """
    if not text.isascii():
        return split_words(text)
    spaced = text.translate(_BLANK_OTHERS)
    if "'t'" in spaced:  # A word has at most one negation.
        return _split_ascii(text)
    return _SPLITTING_APOSTROPHE.sub(" ", spaced).split()


def cut_words(texts: Iterable[str], words: Collection[str], *, invert: bool = False) -> list[str]:
    """Return the texts without these words.

    All white space is reduced to single spaces, which leaves no trace of where a word stood. If
    there is no word to cut, the texts are returned as they are.

    Args:
        texts: The texts to cut from.
        words: Words in their folded spelling.
        invert: Keep these words, and cut all the others.
    """
    if not words and not invert:
        return list(texts)
    return [" ".join(split_at_words(text, words, invert=invert)) for text in texts]


def split_at_words(text: str, words: Collection[str], *, invert: bool) -> list[str]:
    """Return the stretches of a text between the words that `cut_words` cuts.

    Their white space is reduced to single spaces, and none of them is empty.
    """
    stretches = []
    position = 0
    for span in find_words(text):
        is_listed = span.word in words
        if is_listed != invert:
            stretches.append(text[position : span.start])
            position = span.end
    stretches.append(text[position:])
    return [" ".join(stretch.split()) for stretch in stretches if stretch.strip()]


def _split_ascii(text: str) -> list[str]:
    return [word for word in _ASCII_WORD.findall(text.lower()) if 1 < len(word) <= LONGEST_WORD]


def _segment(run: str, start: int) -> Iterator[Span]:
    """Yield the words in a run of a script that has no spaces, by ICU's dictionaries."""
    from icu4py.breakers import WordBreaker

    for word in WordBreaker(run, "und"):
        end = start + len(word)
        if word[0].isalnum() and len(word) <= LONGEST_WORD:
            yield Span(start, end, fold(word))
        start = end

"""Finding the words of a text as a model's counter does, only quicker."""

import re
from collections.abc import Callable
from typing import TypeAlias

from sklearn.feature_extraction.text import CountVectorizer

from crowdclean.core.words import LONGEST_WORD, split_roughly, split_words

# Returns a text's words, perhaps among pieces that the counter would skip.
Splitter: TypeAlias = Callable[[str], list[str]]

_TOO_SHORT = [chr(code) for code in range(128)]

_DEFAULT_COUNTER = CountVectorizer()
_DEFAULT_WORD = re.compile(_DEFAULT_COUNTER.token_pattern)
_SPLITTING_OPTIONS = (
    "analyzer",
    "token_pattern",
    "tokenizer",
    "preprocessor",
    "lowercase",
    "strip_accents",
)


def _lower_or_blank(character: str) -> str:
    if character.isalnum() or character == "_":
        return character.lower()
    return " "


# For `str.translate`: leaves only an ASCII text's words, in lower case and between spaces.
_KEEP_WORDS = {code: _lower_or_blank(chr(code)) for code in range(128)}


def find_splitter(counter: CountVectorizer) -> Splitter | None:
    """Return a quick way to the counter's words, or None if it finds them in a way of its own."""
    if _splits_by_default(counter):
        return _split_by_default
    if not _splits_as_we_do(counter):
        return None
    if counter.ngram_range[1] == 1:
        return split_roughly
    return _split_without_long_pieces


def list_skipped(counter: CountVectorizer) -> list[str]:
    """Return what a splitter finds but the counter skips: single characters and stop words."""
    return [*_TOO_SHORT, *(counter.get_stop_words() or ())]


def _splits_by_default(counter: CountVectorizer) -> bool:
    """Return whether the counter finds words as one with no options does."""
    if type(counter).__module__ != CountVectorizer.__module__:
        return False  # A researcher's subclass may split in a way of its own.
    for option in _SPLITTING_OPTIONS:
        if getattr(counter, option) != getattr(_DEFAULT_COUNTER, option):
            return False
    return True


def _splits_as_we_do(counter: CountVectorizer) -> bool:
    """Return whether this is the counter of a study's own bag of words."""
    options = (counter.analyzer, counter.preprocessor, counter.strip_accents, counter.lowercase)
    is_plain = type(counter) is CountVectorizer and options == ("word", None, None, False)
    return is_plain and counter.tokenizer is split_words


def _split_by_default(text: str) -> list[str]:
    if text.isascii():
        return text.translate(_KEEP_WORDS).split()
    return _DEFAULT_WORD.findall(text.lower())


def _split_without_long_pieces(text: str) -> list[str]:
    """A piece that is too long for a word would come between the words of an n-gram."""
    pieces = split_roughly(text)
    if max(map(len, pieces), default=0) > LONGEST_WORD:
        return split_words(text)
    return pieces

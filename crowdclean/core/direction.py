"""Which way a text runs."""

import regex

_RIGHT_TO_LEFT = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"

# The first letter of a word, and the rest up to the next space. So a long address counts once.
_WORD = regex.compile(rf"(?:(?P<rtl>[{_RIGHT_TO_LEFT}])|\p{{Bidi_Class=L}})\S*")

_N_CHARACTERS_READ = 10_000


def find_direction(text: str) -> str:
    """Return the value of HTML's `dir` that suits most of a text's words.

    A browser's own guess follows the first letter, which may belong to a foreign name. A tie gives
    "rtl", because Arabic and Hebrew take in Latin words far more often than the other way round.
    A text without letters gives "auto".
    """
    opening = text[:_N_CHARACTERS_READ]
    if not _WORD.search(opening):
        return "auto"
    if opening.isascii():  # This spares counting.
        return "ltr"
    words = list(_WORD.finditer(opening))
    n_right_to_left = sum(word["rtl"] is not None for word in words)
    if 2 * n_right_to_left >= len(words):
        return "rtl"
    return "ltr"

"""Cutting a text into pieces that a template can highlight and escape."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from crowdclean.core.direction import find_direction
from crowdclean.core.words import Span, find_words

_MARGIN = 70  # The characters that a passage shows on each side of a word.
_WHOLE_BELOW = 900  # A text with fewer characters is not cut to passages, by default.
_OPENING = 800  # The characters that are shown of a long text in which no word is marked.

# How far into a text every word can be tapped. Each such word adds some 40 bytes to the page.
_TAPPABLE_CHARACTERS = 10_000


class Piece(NamedTuple):
    """A stretch of text.

    Attributes:
        text: The stretch as it was typed.
        word: The word that it is, or None if it is neither to be marked nor to be tapped.
    """

    text: str
    word: str | None = None


def locate_others(text: str, words: Collection[str]) -> list[Span]:
    """Return the uses of a text's other words that a worker can tap, in the text's order.

    These are the ones in the text's opening, which is all of most texts, and in the passages
    round the marked words. Part of a marked word, such as "ray" in "x-ray", is left out.
    """
    marked = _locate(text, words)
    is_tappable = bytearray(len(text))  # A flag for each character.
    for start, end in [(0, _TAPPABLE_CHARACTERS), *_choose_windows(text, marked)]:
        is_tappable[start:end] = b"\1" * (end - start)
    for start, end, _ in marked:
        is_tappable[start:end] = bytes(end - start)

    others = []
    for spans in _index(text).values():
        others += [span for span in spans if all(is_tappable[span.start : span.end])]
    return sorted(others)


def highlight(text: str, words: Collection[str], others: Sequence[Span] = ()) -> list[Piece]:
    """Return the whole text in pieces. Each use of these words, and each other span, is a piece."""
    return _cut(text, sorted([*_locate(text, words), *others]), 0, len(text))


def excerpt(
    text: str,
    words: Collection[str],
    others: Sequence[Span] = (),
    *,
    whole_below: int = _WHOLE_BELOW,
) -> list[list[Piece]]:
    """Return the passages round the first use of each word, in the text's order.

    Passages that nearly touch are joined, and an ellipsis shows where text is left out. If none
    of the words occurs, the one passage is the text's opening.

    Args:
        text: The document.
        words: The words to mark.
        others: Further spans to make pieces of, where they lie in a passage.
        whole_below: A text with fewer characters than this is one whole passage.
    """
    if len(text) < whole_below:
        return [highlight(text, words, others)]
    marked = _locate(text, words)
    spans = sorted([*marked, *others])
    passages = []
    for start, end in _choose_windows(text, marked):
        passage = _cut(text, spans, start, end)
        if start > 0:
            passage.insert(0, Piece("… "))
        if end < len(text):
            passage.append(Piece(" …"))
        passages.append(passage)
    return passages


@lru_cache(maxsize=128)  # The same documents come up for model after model.
def _index(text: str) -> dict[str, list[Span]]:
    spans_by_word: dict[str, list[Span]] = {}
    for span in find_words(text):
        spans_by_word.setdefault(span.word, []).append(span)
    return spans_by_word


def _locate(text: str, words: Collection[str]) -> list[Span]:
    """Return every use of these words, in the text's order."""
    spans_by_word = _index(text)
    spans = []
    for word in words:
        if word in spans_by_word:
            spans += spans_by_word[word]
        else:
            spans += _search(text, word)
    return sorted(spans)


def _search(text: str, word: str) -> list[Span]:
    """Find a word of a user's own vectoriser that ours splits differently, such as "x-ray"."""
    matches = regex.finditer(rf"(?<!\w){regex.escape(word)}(?!\w)", text, regex.IGNORECASE)
    return [Span(match.start(), match.end(), word) for match in matches]


def _choose_windows(text: str, spans: Sequence[Span]) -> list[tuple[int, int]]:
    """Return where each passage starts and ends."""
    first_uses: dict[str, Span] = {}
    for span in spans:
        first_uses.setdefault(span.word, span)
    if not first_uses:
        return [_widen(text, Span(0, _OPENING - _MARGIN, ""))]

    windows: list[tuple[int, int]] = []
    for span in first_uses.values():
        start, end = _widen(text, span)
        if windows and start <= windows[-1][1] + _MARGIN // 2:
            start, _ = windows.pop()
        windows.append((start, end))
    return windows


def _widen(text: str, span: Span) -> tuple[int, int]:
    """Return a window round the span. It ends at spaces, if the script has any."""
    start = max(0, span.start - _MARGIN)
    first_space = text.find(" ", start, span.start)
    if start > 0 and first_space >= 0:
        start = first_space + 1

    end = min(len(text), span.end + _MARGIN)
    last_space = text.rfind(" ", span.end, end)
    if end < len(text) and last_space >= 0:
        end = last_space
    return start, end


def _cut(text: str, spans: Sequence[Span], start: int, end: int) -> list[Piece]:
    """Return `text[start:end]` in pieces. Of two spans that overlap, the first is marked."""
    pieces = []
    position = start
    for span in spans:
        if position <= span.start and span.end <= end:
            pieces.append(Piece(text[position : span.start]))
            pieces.append(Piece(text[span.start : span.end], span.word))
            position = span.end
    pieces.append(Piece(text[position:end]))
    return [piece for piece in pieces if piece.text]


@dataclass(frozen=True)
class ShownText:
    """A text with some of its words marked, as the template shows it.

    Attributes:
        text: The document.
        words: The words to mark.
        others: Where the other words stand that a worker can tap.
        whole_below: A text with fewer characters than this is one whole passage.
    """

    text: str
    words: Collection[str]
    others: Sequence[Span] = ()
    whole_below: int = _WHOLE_BELOW

    @property
    def is_partly_tappable(self) -> bool:
        """Whether the text is so long that only some of its other words can be tapped."""
        return bool(self.others) and len(self.text) > _TAPPABLE_CHARACTERS

    @cached_property
    def direction(self) -> str:
        """Which way the text runs. All its passages run the same way."""
        return find_direction(self.text)

    @cached_property
    def passages(self) -> list[list[Piece]]:
        """The passages round the first use of each marked word."""
        return excerpt(self.text, self.words, self.others, whole_below=self.whole_below)

    @cached_property
    def whole(self) -> list[Piece]:
        """The whole text, or nothing if the passages already are the whole text."""
        first_passage = "".join(piece.text for piece in self.passages[0])
        if first_passage == self.text:
            return []
        return highlight(self.text, self.words, self.others)

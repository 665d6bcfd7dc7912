"""Cutting a text into pieces that a template can highlight and escape."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from crowdclean.core.words import Span, find_words


class Piece(NamedTuple):
    """A stretch of text, and the explained word that it is, if any."""

    text: str
    word: str | None = None


def highlight(text: str, words: Collection[str]) -> list[Piece]:
    """The whole text in pieces, with every place of these words set apart."""
    return _cut(text, _locate(text, words), 0, len(text))


def excerpt(
    text: str, words: Collection[str], *, margin: int = 70, whole_below: int = 900
) -> list[list[Piece]]:
    """The passages round the first place of each word; a short text is one whole passage."""
    spans = _locate(text, words)
    if len(text) < whole_below:
        return [_cut(text, spans, 0, len(text))]
    windows: list[list[int]] = []
    for span in sorted({span.word: span for span in reversed(spans)}.values()) or [
        Span(0, margin, "")
    ]:
        start, end = _widen(text, span, margin)
        if windows and start <= windows[-1][1] + margin // 2:
            windows[-1][1] = end
        else:
            windows.append([start, end])
    return [
        [Piece("… ")] * (start > 0)
        + _cut(text, spans, start, end)
        + [Piece(" …")] * (end < len(text))
        for start, end in windows
    ]


@lru_cache(maxsize=128)  # The same documents come up for model after model.
def _index(text: str) -> dict[str, list[Span]]:
    places: dict[str, list[Span]] = {}
    for span in find_words(text):
        places.setdefault(span.word, []).append(span)
    return places


def _locate(text: str, words: Collection[str]) -> list[Span]:
    places = _index(text)
    spans = [span for word in words for span in places.get(word, ())]
    # A user's own vectoriser may have words that ours splits differently, such as "x-ray".
    for word in (word for word in words if word not in places):
        matches = regex.finditer(rf"(?<!\w){regex.escape(word)}(?!\w)", text, regex.IGNORECASE)
        spans += [Span(match.start(), match.end(), word) for match in matches]
    return sorted(spans)


def _widen(text: str, span: Span, margin: int) -> tuple[int, int]:
    """A window round the span that ends on spaces where the script has them."""
    start = max(0, span.start - margin)
    end = min(len(text), span.end + margin)
    if start > 0 and (space := text.find(" ", start, span.start)) >= 0:
        start = space + 1
    if end < len(text) and (space := text.rfind(" ", span.end, end)) >= 0:
        end = space
    return start, end


def _cut(text: str, spans: Sequence[Span], start: int, end: int) -> list[Piece]:
    pieces = []
    for span in spans:
        if start <= span.start and span.end <= end:
            pieces += [
                Piece(text[start : span.start]),
                Piece(text[span.start : span.end], span.word),
            ]
            start = span.end
    return [piece for piece in [*pieces, Piece(text[start:end])] if piece.text]


@dataclass(frozen=True)
class ShownText:
    """A text with some of its words marked, as the template shows it."""

    text: str
    words: Collection[str]

    @cached_property
    def passages(self) -> list[list[Piece]]:
        """The passages round the first use of each marked word."""
        return excerpt(self.text, self.words)

    @cached_property
    def whole(self) -> list[Piece]:
        """The whole text, or nothing if the passages already are the whole text."""
        first_passage = "".join(piece.text for piece in self.passages[0])
        if first_passage == self.text:
            return []
        return highlight(self.text, self.words)

"""Keeping a researcher's vectorisers from joining the neighbours of a vetoed word.

With "very" vetoed, "not very good" must not gain the n-gram "not good".
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from typing import Any

from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from crowdclean.core.words import find_words

# What is left where a word was cut. Its space keeps words apart if a step deletes line breaks.
_GAP = " \n"


def list_terms_without(
    vectoriser: CountVectorizer, texts: Sequence[Any], vetoed: frozenset[str]
) -> list[str]:
    """Return the terms that the vectoriser finds in the texts, except those with a vetoed word."""
    terms = clone(vectoriser).fit(texts).get_feature_names_out()
    return [term for term in terms if vetoed.isdisjoint([term, *term.split(" ")])]


def cut_leaving_gaps(texts: Iterable[str], words: Collection[str], *, invert: bool) -> list[str]:
    """Return what `cut_words` does, but with a line break where a word stood between others.

    Exported pipelines name this function and its arguments, so it must keep them.
    """
    cut_texts = []
    for text in texts:
        pieces = []
        position = 0
        for span in find_words(text):
            if (span.word in words) != invert:
                pieces.append(text[position : span.start])
                position = span.end
        pieces.append(text[position:])
        tidy_pieces = [" ".join(piece.split()) for piece in pieces]
        cut_texts.append(_GAP.join(filter(None, tidy_pieces)))
    return cut_texts


def stop_ngrams_at_gaps(estimator: Any) -> bool:
    """Make each vectoriser inside the estimator end its n-grams where a word was cut.

    Returns:
        Whether the estimator has such a vectoriser, and so needs the gaps.
    """
    vectorisers = set()
    for part in estimator.get_params().values():
        if isinstance(part, CountVectorizer | HashingVectorizer):
            vectorisers.add(part)
    # Each keeps its place and its parameters, which a search around it may still set.
    for vectoriser in vectorisers:
        vectoriser.__class__ = _derive_class(type(vectoriser))
    return bool(vectorisers)


def make_blank_vectoriser(base: type) -> Any:
    """Return an empty vectoriser that stops at gaps. Exported pipelines name this function."""
    return object.__new__(_derive_class(base))


class _StopsAtGaps:
    """Added to a vectoriser's class: it then reads the text between two gaps by itself."""

    def build_analyzer(self) -> Callable[[Any], list[str]]:
        analyse = super().build_analyzer()  # type: ignore[misc]

        def analyse_pieces(text: Any) -> list[str]:
            # An earlier step may have split the text into words already.
            pieces = text.split("\n") if isinstance(text, str) else [text]
            terms = []
            for piece in pieces:
                terms += analyse(piece)
            return terms

        return analyse_pieces

    def __reduce__(self) -> tuple[Any, ...]:
        _, base = type(self).__bases__
        return make_blank_vectoriser, (base,), vars(self)


@cache
def _derive_class(base: type) -> type:
    return type(base.__name__, (_StopsAtGaps, base), {})

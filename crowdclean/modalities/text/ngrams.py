"""Keeping a researcher's vectorisers from joining the neighbours of a vetoed word.

With "very" vetoed, "not very good" must not gain the n-gram "not good".
"""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from itertools import groupby
from typing import Any

from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer

from crowdclean.core.words import split_at_words
from crowdclean.models.pipelines import list_steps

# What is left where a word was cut. Its space keeps words apart if a step deletes line breaks.
_GAP = " \n"
# What stands for a gap in steps that tidy a text, since those often drop line breaks.
_GAP_WORD = "qxzq"
_ANY_GAP = re.compile(rf"\n|\b{_GAP_WORD}\b", re.IGNORECASE)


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
    return [_GAP.join(split_at_words(text, words, invert=invert)) for text in texts]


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
        base: type = type(vectoriser)
        vectoriser.__class__ = _derive_class(base)
    return bool(vectorisers)


def can_spell_out_gaps(estimator: Any) -> bool:
    """Return whether the pipeline tidies texts, keeps a gap's word, and then only reads n-grams.

    Any other reader would learn from that word where a vetoed one had been.
    """
    probe = [f"rocket {_GAP_WORD} moon"]
    for n_steps_before, step in enumerate(list_steps(estimator)):
        if isinstance(step, CountVectorizer | HashingVectorizer):
            pieces = _split_at_gaps(probe[0])
            return n_steps_before > 0 and step.ngram_range[1] > 1 and len(pieces) == 2
        try:
            probe = list(clone(step).fit_transform(probe))
        except Exception:  # The user's own code may raise anything.
            return False
    return False


def spell_out_gaps(texts: Iterable[str]) -> list[str]:
    """Return the texts with a word for each gap. Exported pipelines name this function."""
    return [text.replace("\n", f" {_GAP_WORD} ") for text in texts]


def make_blank_vectoriser(base: type) -> Any:
    """Return an empty vectoriser that stops at gaps. Exported pipelines name this function."""
    return object.__new__(_derive_class(base))


class _StopsAtGaps:
    """Added to a vectoriser's class: it then reads the text between two gaps by itself."""

    def build_analyzer(self) -> Callable[[Any], list[str]]:
        analyse = super().build_analyzer()  # type: ignore[misc]

        def analyse_pieces(text: Any) -> list[str]:
            terms = []
            for piece in _split_at_gaps(text):
                terms += analyse(piece)
            return terms

        return analyse_pieces

    def __reduce__(self) -> tuple[Any, ...]:
        _, base = type(self).__bases__
        return make_blank_vectoriser, (base,), vars(self)


def _split_at_gaps(text: Any) -> list[Any]:
    """An earlier step may have split the text into a list of words, or made anything else of it."""
    if isinstance(text, str):
        return _ANY_GAP.split(text)
    if isinstance(text, list):
        runs = groupby(text, key=lambda word: str(word).lower() == _GAP_WORD)
        return [list(run) for is_gap, run in runs if not is_gap]
    return [text]


@cache
def _derive_class(base: type) -> type:
    return type(base.__name__, (_StopsAtGaps, base), {})

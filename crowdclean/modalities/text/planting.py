"""Planting words in a text."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from typing_extensions import override

from crowdclean.core.documents import Document
from crowdclean.core.seeds import make_rng
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.modalities.planter import MAX_PLANTED, Planter, Planting

# A control word is drawn from this many that are nearest in frequency.
_N_ALIKE = 5


class WordPlanter(Planter):
    """Puts a line of words above a text, where even a model that reads only the start sees it.

    A word points to the class that has the largest share of texts with it, or to the first such.

    Args:
        texts: Training texts.
        labels: Their classes.
        features: The words that workers can vote on.
    """

    def __init__(self, texts: Sequence[str], labels: Sequence[str], features: Collection[str]):
        sizes = Counter(labels)
        counts = {label: Counter[str]() for label in sorted(sizes)}
        for text, label in zip(texts, labels, strict=True):
            counts[label].update(set(split_words(text)))

        self._n_texts = sum(counts.values(), Counter[str]())
        self._points_to: dict[str, str] = {}
        self._words: dict[str, list[str]] = {label: [] for label in counts}
        for word in sorted(self._n_texts.keys() & set(features)):
            shares = {label: counts[label][word] / sizes[label] for label in counts}
            self._points_to[word] = max(shares, key=shares.__getitem__)
            self._words[self._points_to[word]].append(word)
        self._frequencies = {
            label: np.array([self._n_texts[word] for word in words])
            for label, words in self._words.items()
        }
        self._by_likeness: dict[tuple[str, int], Array] = {}

    @override
    def plant(
        self, document: Document, answer: str, vetoed: Collection[str], rng: np.random.Generator
    ) -> Planting | None:
        present = set(split_words(str(document)))
        planted = self._draw_vetoed(sorted(set(vetoed) - present), answer, rng)
        if not planted:
            return None
        taken = present.union(vetoed)
        control: list[str] = []
        for word in planted:
            if alike := self._list_alike(word, taken):
                control.append(alike[rng.integers(len(alike))])
                taken.add(control[-1])
        return Planting(_put_above(document, planted), _put_above(document, control))

    def _draw_vetoed(self, vetoed: list[str], answer: str, rng: np.random.Generator) -> list[str]:
        """Return words that all point to one class, which is not the answer."""
        opposed = [word for word in vetoed if self._points_to.get(word, answer) != answer]
        if not opposed:
            return []
        shuffled = [opposed[position] for position in rng.permutation(len(opposed))]
        target = self._points_to[shuffled[0]]
        return [word for word in shuffled if self._points_to[word] == target][:MAX_PLANTED]

    def _list_alike(self, word: str, taken: Collection[str]) -> list[str]:
        """Return free words that point the same way, and are in about as many texts."""
        label = self._points_to[word]
        n_texts = self._n_texts[word]
        if (label, n_texts) not in self._by_likeness:
            distances = np.abs(np.log(self._frequencies[label] / n_texts))
            # Many words are equally frequent, and the alphabet must not choose among them.
            lots = make_rng("like frequency", label, n_texts).random(len(distances))
            self._by_likeness[label, n_texts] = np.lexsort((lots, distances))
        alike = []
        for position in self._by_likeness[label, n_texts]:
            if self._words[label][position] not in taken:
                alike.append(self._words[label][position])
            if len(alike) == _N_ALIKE:
                break
        return alike


def _put_above(text: Document, words: Sequence[str]) -> str:
    if not words:
        return str(text)
    return f"{' '.join(words)}\n{text}"

"""Signs that a model of texts will not carry over to another domain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from crowdclean.core.documents import TRAIN
from crowdclean.core.words import split_words

if TYPE_CHECKING:
    from crowdclean.modalities.learner import Learner

_HEADER = r"^[A-Z][\w-]{1,30}: .*"
_ADDRESS = r"(?<!\S)\S*@\S+|https?://\S+"
_SIGNATURE = r"^-- ?$(?:\n.*){1,8}"
_BOILERPLATE = re.compile(f"{_HEADER}|{_ADDRESS}|{_SIGNATURE}", re.MULTILINE)


def measure_overlap(learner: Learner, split: str) -> float:
    """Return the share of the words in a sample of a split that the training texts have too."""
    known = set(learner.features)
    words = []
    for text in _sample_texts(learner, split, 300):
        words += split_words(text)
    n_known = sum(word in known for word in words)
    return n_known / max(1, len(words))


def find_boilerplate_words(learner: Learner, words: Sequence[str]) -> list[str]:
    """Return the words that have a digit, or stand mostly in headers, addresses or signatures."""
    n_uses: Counter[str] = Counter()
    n_uses_in_boilerplate: Counter[str] = Counter()
    for text in _sample_texts(learner, TRAIN, 2000):
        n_uses.update(split_words(text))
        for boilerplate in _BOILERPLATE.findall(text):
            n_uses_in_boilerplate.update(split_words(boilerplate))

    found = []
    for word in words:
        has_digit = any(map(str.isdigit, word))
        if has_digit or n_uses_in_boilerplate[word] > n_uses[word] / 2:
            found.append(word)
    return found


def _sample_texts(learner: Learner, split: str, n_texts: int) -> list[str]:
    contents = learner.splits[split].contents
    return [str(contents[row]) for row in learner.sample_rows(split, n_texts)]

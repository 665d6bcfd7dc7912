"""Tracing a cleaned document to the one that it was made from."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

# A document's words or cells.
Parts: TypeAlias = frozenset[str]

_LEAST_CONTAINED = 0.8
_N_RAREST_PARTS = 5
_MOST_CANDIDATES = 50  # For each of those parts.


class Original(NamedTuple):
    """One of the study's documents, from which a gold standard's may have been made."""

    parts: Parts
    label: str
    is_held_out: bool


class Originals:
    """The study's documents, found by their words or cells."""

    def __init__(self, originals: Sequence[Original]) -> None:
        self.copies: dict[tuple[Parts, str], list[Original]] = defaultdict(list)
        for original in sorted(originals, key=lambda original: original.is_held_out):
            self.copies[original.parts, original.label].append(original)
        self.holders: dict[str, list[Original]] = defaultdict(list)
        for first, *_ in self.copies.values():
            for part in first.parts:
                self.holders[part].append(first)

    def trace(
        self, parts: Parts, label: str, pair: Original | None, n_seen: int
    ) -> Original | None:
        """Return the document that a cleaned one was made from, if there is one.

        Args:
            parts: The cleaned document's words or cells.
            label: Its class.
            pair: The document with its id or position. It counts unless another fits better.
            n_seen: How many equal documents came before it. Equal ones are traced to the training
                documents first, so that as many stay as the training data has.
        """
        if pair and parts <= pair.parts:
            return pair
        copies = self.copies.get((parts, label))
        if copies and (not pair or len(copies) == 1):
            return copies[min(n_seen, len(copies) - 1)]
        nearest = self._find_nearest(parts, label)
        if pair and (not nearest or len(parts & nearest.parts) <= len(parts & pair.parts)):
            return pair
        return nearest

    def _find_nearest(self, parts: Parts, label: str) -> Original | None:
        """Return the document that holds nearly all these parts. A tie goes to a training one."""
        known = sorted(
            parts & self.holders.keys(), key=lambda part: (len(self.holders[part]), part)
        )
        candidates = []
        for part in known[:_N_RAREST_PARTS]:
            candidates += self.holders[part][:_MOST_CANDIDATES]
        if not candidates:
            return None

        def rate(original: Original) -> tuple[int, bool, bool]:
            return len(parts & original.parts), original.label == label, not original.is_held_out

        nearest = max(candidates, key=rate)
        shared = parts & nearest.parts
        # Cleaning can bring new parts, such as stems. Those that no document has are no evidence.
        is_contained = self._weigh(shared) >= _LEAST_CONTAINED * self._weigh(frozenset(known))
        return nearest if is_contained and len(shared) >= len(parts) / 2 else None

    def _weigh(self, parts: Parts) -> float:
        """Return the summed rarity of these parts."""
        return math.fsum(math.log1p(len(self.copies) / len(self.holders[part])) for part in parts)

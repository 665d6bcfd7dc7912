"""Tracing cleaned documents to those that they were made from."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

# The share of a cleaned document that its original must hold. Once many of a file's documents are
# known to be cleaned copies, the others are likely to be too, and less will do.
_CONVINCING_SHARE = 0.8
_SUFFICIENT_SHARE = 0.4
_MANY = 1 / 3
_CLEAR_LEAD = 0.25  # The share of a document by which its content overrules its id.

_N_RAREST_PARTS = 8
_MOST_CANDIDATES = 200  # For each of those parts.

# How many cleaned documents have been traced to the originals with each fingerprint.
_Claims: TypeAlias = Counter["Fingerprint"]


class Fingerprint(NamedTuple):
    """A document's words or cells, and its class."""

    parts: frozenset[str]
    label: str


class Original(NamedTuple):
    """One of the study's documents."""

    fingerprint: Fingerprint
    is_held_out: bool


class Originals:
    """The study's documents, found by their words or cells."""

    def __init__(self, originals: Iterable[Original]) -> None:
        self._copies: dict[Fingerprint, list[Original]] = defaultdict(list)
        for original in sorted(originals, key=lambda original: original.is_held_out):
            self._copies[original.fingerprint].append(original)
        self._holders: dict[str, list[Fingerprint]] = defaultdict(list)
        for fingerprint in self._copies:
            for part in fingerprint.parts:
                self._holders[part].append(fingerprint)

    def trace(
        self, cleaned: Sequence[Fingerprint], pairs: Mapping[int, Original]
    ) -> dict[int, Original]:
        """Return the original of each cleaned document that has one, by its position.

        Among originals that fit equally well, each training document is used once before any
        held-out one. So as many equal rows count as training rows as the study has.

        Args:
            cleaned: The documents of one file.
            pairs: The original with a document's id or position. It counts unless another fits
                clearly better.
        """
        claims: _Claims = Counter()
        origins = {}
        for least_share in (_CONVINCING_SHARE, _SUFFICIENT_SHARE):
            for row, document in enumerate(cleaned):
                if row in origins:
                    continue
                origin = self._trace_one(document, pairs.get(row), claims, least_share)
                if origin:
                    origins[row] = origin
                    claims[origin.fingerprint] += 1
            if len(origins) < _MANY * len(cleaned):
                break
        return origins

    def _trace_one(
        self, document: Fingerprint, pair: Original | None, claims: _Claims, least_share: float
    ) -> Original | None:
        if pair and document.parts <= pair.fingerprint.parts:
            return pair
        nearest = document if document in self._copies else self._find_nearest(document, claims)
        if nearest is None or not self._holds(nearest, document, least_share):
            return pair
        if pair and nearest != document:
            lead = _count_shared(nearest, document) - _count_shared(pair.fingerprint, document)
            if lead <= _CLEAR_LEAD * len(document.parts):
                return pair
        return self._get_next(nearest, claims)

    def _find_nearest(self, document: Fingerprint, claims: _Claims) -> Fingerprint | None:
        """Return the original that has most of the document's parts, and one of its rarest."""
        known = sorted(part for part in document.parts if part in self._holders)
        known.sort(key=lambda part: len(self._holders[part]))
        candidates = []
        for part in known[:_N_RAREST_PARTS]:
            candidates += self._holders[part][:_MOST_CANDIDATES]
        n_shared = {each: _count_shared(each, document) for each in dict.fromkeys(candidates)}
        most = max(n_shared.values(), default=0)

        def rate(candidate: Fingerprint) -> tuple[bool, bool, bool]:
            is_unused = claims[candidate] < len(self._copies[candidate])
            is_held_out = self._get_next(candidate, claims).is_held_out
            return candidate.label == document.label, is_unused, not is_held_out

        return max((each for each in n_shared if n_shared[each] == most), key=rate, default=None)

    def _get_next(self, fingerprint: Fingerprint, claims: _Claims) -> Original:
        copies = self._copies[fingerprint]
        return copies[min(claims[fingerprint], len(copies) - 1)]

    def _holds(self, original: Fingerprint, document: Fingerprint, least_share: float) -> bool:
        """Return whether an original holds enough of a document, in which rare parts count more.

        Cleaning can bring parts that no original has, such as stems. Those count for less.
        """
        shared = document.parts & original.parts
        if len(shared) < least_share / 2 * len(document.parts):
            return False
        return self._weigh(shared) >= least_share * self._weigh(document.parts)

    def _weigh(self, parts: Iterable[str]) -> float:
        counts = [len(self._holders[part]) for part in parts if part in self._holders]
        return math.fsum(math.log1p(len(self._copies) / count) for count in counts)


def _count_shared(one: Fingerprint, other: Fingerprint) -> int:
    return len(one.parts & other.parts)

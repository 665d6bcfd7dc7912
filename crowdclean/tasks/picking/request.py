"""What a pick is given."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from crowdclean.rounds.job import Card


@dataclass(frozen=True)
class PickRequest:
    pool: Sequence[int]  # The documents that may be picked.
    explain: Callable[[Sequence[int], int], list[Card]]  # From documents and a number of words.
    n_documents: int
    n_words: int
    settled: Collection[str] = ()  # Features about which this path need not be asked again.
    whole_cards: bool = (
        False  # A rule or a "what if" is no longer true once a feature is left out of it.
    )

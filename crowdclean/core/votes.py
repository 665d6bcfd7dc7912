"""Workers' votes on features, and what the crowd decides from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple


class Mark(StrEnum):
    """What a worker did with a feature that they were shown."""

    KEEP = "keep"
    VETO = "veto"


class Vote(NamedTuple):
    """One worker's mark on one feature.

    Attributes:
        worker: Who voted.
        feature: The word or column that they were shown.
        mark: The value of a `Mark`: "keep" or "veto".
    """

    worker: str
    feature: str
    mark: str


@dataclass(frozen=True)
class Decisions:
    """What the crowd has decided for one model, including what it inherits from its ancestors.

    Attributes:
        belief: For each feature that was voted on, the belief from 0 to 1 that it is relevant.
        asked_again: The features that were voted on in more than one round, sorted.
    """

    belief: dict[str, float] = field(default_factory=dict)
    asked_again: tuple[str, ...] = ()

    @cached_property
    def vetoed(self) -> list[str]:
        """The features whose belief is under one half, sorted."""
        return sorted(feature for feature, belief in self.belief.items() if belief < 0.5)

    @cached_property
    def kept(self) -> list[str]:
        """The other features that were voted on, sorted. A tie keeps the feature."""
        return sorted(feature for feature, belief in self.belief.items() if belief >= 0.5)

    def extend(self, belief: Mapping[str, float]) -> "Decisions":
        """Return a child model's decisions, given the beliefs from its own workers' votes.

        A feature that was kept can be vetoed later, but a veto is final.
        """
        merged = {**self.belief, **belief}
        for feature in self.vetoed:
            merged[feature] = self.belief[feature]
        repeated = self.belief.keys() & belief.keys()
        asked_again = repeated.union(self.asked_again)
        return Decisions(dict(sorted(merged.items())), tuple(sorted(asked_again)))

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
    """One worker's mark on one feature."""

    worker: str
    feature: str
    mark: str


@dataclass(frozen=True)
class Decisions:
    """What the crowd on one path has decided so far."""

    belief: dict[str, float] = field(default_factory=dict)  # That a judged feature is relevant.
    asked_again: tuple[str, ...] = ()

    @cached_property
    def vetoed(self) -> list[str]:
        return sorted(feature for feature, belief in self.belief.items() if belief < 0.5)

    @cached_property
    def kept(self) -> list[str]:
        """A tie keeps the feature."""
        return sorted(feature for feature, belief in self.belief.items() if belief >= 0.5)

    def extend(self, belief: Mapping[str, float]) -> "Decisions":
        """These decisions plus a child's. A kept feature can be vetoed later; a veto is final."""
        final = {feature: self.belief[feature] for feature in self.vetoed}
        again = {*self.asked_again, *(self.belief.keys() & belief.keys())}
        return Decisions(
            dict(sorted({**self.belief, **belief, **final}.items())), tuple(sorted(again))
        )

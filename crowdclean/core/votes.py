"""Workers' votes on features, and what the crowd decides from them.

A task has two answers or three. With two, as in the paper, a worker crosses a feature out or
leaves it, and leaving it is their only way to speak for it. With three they can also endorse it,
and a feature that they leave unmarked says nothing.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

# Evidence is in log odds that a feature is relevant. One mark in five is assumed to be wrong.
MARK_EVIDENCE = round(math.log(4), 6)

# With two answers, a feature is also left standing by a worker who is merely unsure of it.
KEEP_EVIDENCE = round(math.log(1.5), 6)

_DECIMALS = 9  # Evidence is rounded, so that floating-point error cannot break a tie.


class Mark(StrEnum):
    """What a worker did with a feature. `KEEP` means that they saw it and left it unmarked."""

    KEEP = "keep"
    VETO = "veto"
    ENDORSE = "endorse"


class Vote(NamedTuple):
    """One worker's mark on one feature.

    Attributes:
        worker: Who voted.
        feature: A word or column of the documents that they were shown.
        mark: The value of a `Mark`.
    """

    worker: str
    feature: str
    mark: str


def select_opinions(votes: Iterable[Vote], *, can_endorse: bool) -> list[Vote]:
    """Return the votes that speak for or against a feature, as "keep" and "veto".

    Where workers can endorse, only an endorsement speaks for a feature.
    """
    if not can_endorse:
        return list(votes)
    opinions = []
    for vote in votes:
        if vote.mark == Mark.ENDORSE:
            opinions.append(vote._replace(mark=Mark.KEEP.value))
        elif vote.mark == Mark.VETO:
            opinions.append(vote)
    return opinions


@dataclass(frozen=True)
class Decisions:
    """What the crowd has decided for one model, including what it inherits from its ancestors.

    Attributes:
        evidence: For each feature that the crowd has judged, the log odds that its votes add to
            the feature's being relevant. A feature with negative evidence is vetoed.
        n_undecided: With three answers, the number of rounds in which a feature was shown and
            left unmarked, or in which its marks cancelled out.
    """

    evidence: dict[str, float] = field(default_factory=dict)
    n_undecided: dict[str, int] = field(default_factory=dict)

    @cached_property
    def vetoed(self) -> list[str]:
        """The features that the votes speak against, sorted."""
        return sorted(feature for feature, evidence in self.evidence.items() if evidence < 0)

    @cached_property
    def kept(self) -> list[str]:
        """The other judged features, sorted. With three answers, these are the endorsed ones."""
        return sorted(feature for feature, evidence in self.evidence.items() if evidence >= 0)

    @cached_property
    def unmarked(self) -> list[str]:
        """The features that were shown but have no marks, or marks that cancel out, sorted."""
        return sorted(self.n_undecided.keys() - self.evidence.keys())

    def extend(self, added: Mapping[str, float], *, can_endorse: bool = False) -> "Decisions":
        """Return a child model's decisions, given the evidence from its own workers' votes.

        With two answers a veto is final, and it overrules any earlier keep. With three, all marks
        on the path add up, so that a later endorsement can undo a slip.
        """
        evidence = dict(self.evidence)
        n_undecided = dict(self.n_undecided)
        for feature, new in added.items():
            earlier = evidence.get(feature, 0.0)
            total = round(earlier + new, _DECIMALS)
            if not can_endorse and min(earlier, new) < 0:
                total = min(earlier, new)
            evidence[feature] = total
            if can_endorse and (new == 0 or total == 0):
                n_undecided[feature] = n_undecided.get(feature, 0) + 1
            if can_endorse and total == 0:
                del evidence[feature]
        return Decisions(dict(sorted(evidence.items())), dict(sorted(n_undecided.items())))

    def without(self, features: Collection[str]) -> "Decisions":
        """Return the decisions as they would be if nobody had marked these features."""
        evidence = dict(self.evidence)
        for feature in features:
            del evidence[feature]
        return Decisions(evidence, self.n_undecided)

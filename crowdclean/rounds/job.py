"""The plain values that pass between the layers."""

from dataclasses import dataclass, field

from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array, Scores
from crowdclean.core.votes import Decisions, Vote


@dataclass(frozen=True)
class Reason:
    """One feature of an explanation. A positive weight supports the predicted class."""

    feature: str
    weight: float
    conditions: tuple[Predicate, ...] = ()


@dataclass(frozen=True)
class Card:
    """One explained prediction as it is shown."""

    document: str
    label: str
    reasons: tuple[Reason, ...]
    model: str = ""  # Which of the compared models gave it, in a trust task.
    flipped: bool | None = None  # Greedy: whether removing the reasons changes the prediction.


@dataclass(frozen=True)
class Sheet:
    """What all the workers of one model are shown."""

    cards: tuple[Card, ...] = ()

    @property
    def features(self) -> list[str]:
        """What is voted on, in order of first appearance: words, columns, or the compared models."""
        models = [card.model for card in self.cards if card.model]
        return list(
            dict.fromkeys(models or (r.feature for card in self.cards for r in card.reasons))
        )


@dataclass(frozen=True)
class Example:
    """A held-out document that a model gets right and the round-0 model wrong, or the reverse."""

    fixed: bool
    truth: str
    card: Card


@dataclass(frozen=True)
class ModelSummary:
    """What an analyst sees of one model without training it again."""

    top_features: dict[str, float]
    inferred: dict[str, float]  # The unjudged words that the focus effect weighs most.
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Job:
    """All that growing one model needs beside the study's settings and data."""

    arm: str | None  # None for a gold standard, whose name is then the path.
    path: str = ""
    round: int = 0
    inherited: Decisions = field(default_factory=Decisions)
    votes: tuple[Vote, ...] = ()
    arm_votes: tuple[Vote, ...] = ()  # From which workers' reliability is learnt.
    baseline: Array | None = None  # The round-0 model's probabilities on the main split.
    make_sheets: bool = True


@dataclass(frozen=True)
class JobResult:
    """What growing a model gives: its results, and one sheet for each child."""

    judgements: Decisions
    scores: Scores = field(default_factory=dict)
    probabilities: dict[str, Array] = field(default_factory=dict)
    portrait: ModelSummary | None = None
    sheets: tuple[Sheet, ...] = ()

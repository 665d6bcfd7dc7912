"""The plain values that pass between the layers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Content: TypeAlias = str | dict[str, str]  # A text, or a table's row with its cells as typed.
Operator: TypeAlias = Literal["contains", "lacks", "==", "!=", "<", ">=", "missing"]
Scores: TypeAlias = dict[str, dict[str, float]]  # By split, then by metric.

TRAIN = "train"
TEST = "test"
UNCLEANED = "uncleaned"  # What the round-0 model is called beside the gold standards.


class StudyState(StrEnum):
    RUNNING = "running"
    PAUSED = "paused"
    CLOSED = "closed"


class ModelState(StrEnum):
    COLLECTING = "collecting"  # Its slots are not all filled with accepted work.
    READY = "ready"  # It waits to be grown.
    GROWN = "grown"
    FAILED = "failed"
    DISCARDED = "discarded"  # It rests on excluded work.


UNFINISHED = (ModelState.COLLECTING, ModelState.READY, ModelState.FAILED)


class TaskState(StrEnum):
    LEASED = "leased"
    EXPIRED = "expired"
    ACCEPTED = "accepted"
    LATE = "late"  # Stored and paid, but its slot had gone.
    FAILED_CHECK = "failed check"
    EXCLUDED = "excluded"


class Stage(StrEnum):
    """Where a worker stands on the path, in order."""

    CONSENT = "consent"
    INSTRUCTIONS = "instructions"
    QUIZ = "quiz"
    TASK = "task"
    SURVEY = "survey"
    EXIT = "exit"


class Outcome(StrEnum):
    DONE = "done"
    DECLINED = "declined"
    QUIZ_FAILED = "quiz_failed"
    FULL = "full"


class Verdict(StrEnum):
    KEEP = "keep"
    VETO = "veto"


class Vote(NamedTuple):
    """One worker's verdict on one shown feature."""

    worker: str
    feature: str
    verdict: str


@dataclass(frozen=True)
class Split:
    """Labelled documents, in the order in which they were read."""

    ids: tuple[str, ...]
    contents: tuple[Content, ...]
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> "Split":
        """The documents at these positions."""
        return Split(
            tuple(self.ids[row] for row in rows),
            tuple(self.contents[row] for row in rows),
            tuple(self.labels[row] for row in rows),
        )


@dataclass(frozen=True)
class Dataset:
    """Everything that a study reads from files."""

    train: Split
    held_out: dict[str, Split]  # "test" first, then the out-of-domain sets.
    gold_train: dict[str, Split] = field(default_factory=dict)  # By gold name.
    lists: dict[str, tuple[str, ...]] = field(default_factory=dict)  # By the path in the study file.
    n_leaked: dict[str, int] = field(default_factory=dict)  # Training documents left out of each held-out set.

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(sorted(set(self.train.labels)))


@dataclass(frozen=True)
class Predicate:
    """A simple statement about one feature, such as `age < 10`."""

    feature: str
    op: Operator
    constant: float | str | None = None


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
        return list(dict.fromkeys(models or (r.feature for card in self.cards for r in card.reasons)))


@dataclass(frozen=True)
class Judgements:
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

    def extend(self, belief: Mapping[str, float]) -> "Judgements":
        """These judgements plus a child's. A kept feature can be vetoed later; a veto is final."""
        final = {feature: self.belief[feature] for feature in self.vetoed}
        again = {*self.asked_again, *(self.belief.keys() & belief.keys())}
        return Judgements(dict(sorted({**self.belief, **belief, **final}.items())), tuple(sorted(again)))


@dataclass(frozen=True)
class Example:
    """A held-out document that a model gets right and the round-0 model wrong, or the reverse."""

    fixed: bool
    truth: str
    card: Card


@dataclass(frozen=True)
class Portrait:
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
    inherited: Judgements = field(default_factory=Judgements)
    votes: tuple[Vote, ...] = ()
    arm_votes: tuple[Vote, ...] = ()  # From which workers' reliability is learnt.
    baseline: Array | None = None  # The round-0 model's probabilities on the main split.
    make_sheets: bool = True


@dataclass(frozen=True)
class Growth:
    """What growing a model gives: its results, and one sheet for each child."""

    judgements: Judgements
    scores: Scores = field(default_factory=dict)
    probabilities: dict[str, Array] = field(default_factory=dict)
    portrait: Portrait | None = None
    sheets: tuple[Sheet, ...] = ()

"""What training one model needs, and what it gives."""

from dataclasses import dataclass, field
from typing import TypeAlias

from crowdclean.core.answers import Submission
from crowdclean.core.values import Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.rounds.summary import ModelSummary
from crowdclean.tasks.content import TaskContent


@dataclass(frozen=True)
class RoundJob:
    """All that training one model of an arm needs, beside the study's settings and data.

    Attributes:
        arm: The name of the model's arm.
        path: Its position in the arm's tree.
        round: Its round.
        inherited: The decisions of its parent.
        submissions: The work of its own workers.
        arm_submissions: The work from which the workers' reliability is learnt, if the arm's
            aggregation needs that.
        uncleaned_probabilities: What the model of round 0 gives on the main split.
        prepare_tasks: Whether to prepare task content for its children. A replay needs none.
    """

    arm: str
    path: str = ""
    round: int = 0
    inherited: Decisions = field(default_factory=Decisions)
    submissions: tuple[Submission, ...] = ()
    arm_submissions: tuple[Submission, ...] = ()
    uncleaned_probabilities: Array | None = None
    prepare_tasks: bool = True


@dataclass(frozen=True)
class GoldJob:
    """Training the gold standard of this name."""

    gold: str


@dataclass(frozen=True)
class BaselineJob:
    """Training the baseline on the vectors that this encoder gives."""

    encoder: str


@dataclass(frozen=True)
class OriginalJob:
    """Scoring the researcher's fitted model as it is."""


Job: TypeAlias = RoundJob | GoldJob | BaselineJob | OriginalJob


@dataclass(frozen=True)
class JobResult:
    """A trained model's results. If the answers do not change the model, there are none.

    Attributes:
        decisions: What the model was trained on.
        scores: Its scores on each held-out split.
        probabilities: Its probabilities on each held-out split: documents by classes.
        summary: What analysts see of it. A baseline has none.
        contents: The task content for each of its children.
        basis: The ids of the tasks from which the workers' reliability was learnt.
    """

    decisions: Decisions = field(default_factory=Decisions)
    scores: Scores = field(default_factory=dict)
    probabilities: dict[str, Array] = field(default_factory=dict)
    summary: ModelSummary | None = None
    contents: tuple[TaskContent, ...] = ()
    basis: tuple[int, ...] = ()

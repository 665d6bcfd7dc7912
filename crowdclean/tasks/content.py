"""What a model's workers are shown, and what a task kind is given to prepare it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crowdclean.core.votes import Decisions
from crowdclean.explainers.explanation import Explanation
from crowdclean.settings import Arm

if TYPE_CHECKING:
    from crowdclean.modalities.learner import TrainedModel


@dataclass(frozen=True)
class TaskContent:
    """What all the workers of one model are shown. It is stored, and never changes.

    A task kind may add fields in a subclass.

    Attributes:
        explanations: The explained documents. Without any, the model needs no workers.
    """

    explanations: tuple[Explanation, ...]

    @property
    def is_explained(self) -> bool:
        """Whether any prediction comes with features."""
        return any(explanation.weights for explanation in self.explanations)

    def list_splits(self, arm: Arm) -> list[str]:
        """Return the split of each explanation's document. An id is unique only within one."""
        return [arm.show] * len(self.explanations)


@dataclass(frozen=True)
class ContentRequest:
    """A newly trained model whose children need task content.

    Attributes:
        arm: The model's arm.
        path: Its position in the arm's tree.
        round: Its round. The children are in the next one.
        model: The model itself.
        train: Trains a model of the same arm on other decisions.
        train_reference: Trains "uncleaned" or a gold standard, given its name.
    """

    arm: Arm
    path: str
    round: int
    model: TrainedModel
    train: Callable[[Decisions], TrainedModel]
    train_reference: Callable[[str], TrainedModel]

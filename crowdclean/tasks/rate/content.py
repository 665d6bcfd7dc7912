"""What the workers of a rate task are shown, and the questions that they answer."""

from dataclasses import dataclass
from typing import ClassVar

from crowdclean.tasks.content import TaskContent

# The stored questions, which are also the form's fields. Each is asked at both looks.
TRUST = "trust"
WHY = "why"
HOW = "how"

# An answer's item: the look at which it was given.
BEFORE = "before"
AFTER = "after"

# The answers to `TRUST`.
YES = "yes"
NO = "no"


@dataclass(frozen=True)
class RateContent(TaskContent):
    """Some of one model's predictions, in the order in which their worker sees them.

    Attributes:
        explanations: One for each document. At the first look they hold only the prediction.
        true_classes: Each document's label.
        look: `BEFORE` or `AFTER`. What is stored is the second look, from which the first is made.
        longest_text: The most characters in an answer in the worker's own words.
    """

    true_classes: tuple[str, ...]
    look: str = AFTER

    longest_text: ClassVar[int] = 1000

    @property
    def n_mistakes(self) -> int:
        """The number of documents that the model gets wrong."""
        pairs = zip(self.explanations, self.true_classes, strict=True)
        return sum(explanation.label != true_class for explanation, true_class in pairs)

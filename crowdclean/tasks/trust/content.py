"""What the workers of a trust task are shown, and the question that they answer."""

from dataclasses import dataclass

from crowdclean.explainers.explanation import Explanation
from crowdclean.tasks.content import TaskContent

CHOICE = "choice"  # The one stored question. Its answer is the name of the chosen model.


@dataclass(frozen=True)
class TrustContent(TaskContent):
    """Two models' explanations of the same documents.

    Attributes:
        explanations: For each document, the first model's explanation and then the second's.
        models: The names of the two models.
    """

    models: tuple[str, ...]

    def get_explanations(self, model: str) -> tuple[Explanation, ...]:
        """Return one model's explanation of each document."""
        return self.explanations[self.models.index(model) :: 2]

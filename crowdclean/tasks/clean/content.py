"""What the workers of a cleaning task are shown."""

from dataclasses import dataclass

from crowdclean.tasks.content import TaskContent


@dataclass(frozen=True)
class CleanContent(TaskContent):
    """One model's explanations of some documents.

    Attributes:
        can_endorse: Whether workers have three answers, and not only the paper's two.
    """

    can_endorse: bool = False

    @property
    def features(self) -> list[str]:
        """The features that are voted on, in order of first appearance."""
        features: dict[str, float] = {}
        for explanation in self.explanations:
            features |= explanation.weights
        return list(features)

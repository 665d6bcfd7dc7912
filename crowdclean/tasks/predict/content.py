"""What the workers of a predict task are shown, and what their guesses are marked against."""

from dataclasses import dataclass

from typing_extensions import override

from crowdclean.core.documents import TEST
from crowdclean.settings import Arm
from crowdclean.tasks.content import TaskContent

GUESS = "guess"  # The stored question. Its item is a test document's id, and its answer a class.


@dataclass(frozen=True)
class NewDocument:
    """A test document whose prediction is to be guessed. No page is given any of this.

    Attributes:
        id: The document's id.
        prediction: What the model answers.
        true_class: The document's label.
        suggested: The classes that the task's examples point to most, for simulated workers.
    """

    id: str
    prediction: str
    true_class: str
    suggested: tuple[str, ...] = ()


@dataclass(frozen=True)
class PredictContent(TaskContent):
    """Some examples to study, and then new documents.

    Attributes:
        explanations: Those of the examples, and then a blank one for each new document. It has no
            class and no features, so whatever shows it cannot give the answer away.
        new_documents: The new documents, in the same order.
        classes: The answers on offer.
    """

    new_documents: tuple[NewDocument, ...]
    classes: tuple[str, ...]

    @property
    def n_examples(self) -> int:
        """The number of documents that workers study."""
        return len(self.explanations) - len(self.new_documents)

    @override
    def list_splits(self, arm: Arm) -> list[str]:
        splits: list[str] = [arm.show] * self.n_examples
        return splits + [TEST] * len(self.new_documents)

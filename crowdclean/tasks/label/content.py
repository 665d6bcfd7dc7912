"""What labellers are shown, and how several answers become one label."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from typing_extensions import override

from crowdclean.core.documents import UNLABELLED
from crowdclean.explainers.explanation import Explanation
from crowdclean.settings import Arm
from crowdclean.tasks.content import TaskContent

LABEL = "label"  # The stored question. Its item is a document's id, and its answer a class.
CANNOT_TELL = ""  # The answer that is no class. No class has an empty name.


@dataclass(frozen=True)
class LabelContent(TaskContent):
    """A page of documents. It holds nothing from any model, so no page can give an answer away.

    Attributes:
        explanations: A blank one for each document, with no class and no features.
        classes: The classes on offer.
    """

    classes: tuple[str, ...]

    @classmethod
    def of_documents(cls, ids: Sequence[str], classes: tuple[str, ...]) -> Self:
        """Return the page that asks about the unlabelled documents with these ids."""
        blanks = [Explanation("", document_id=document_id) for document_id in ids]
        return cls(tuple(blanks), classes)

    @property
    def ids(self) -> list[str]:
        """The ids of the documents."""
        return [str(explanation.document_id) for explanation in self.explanations]

    @property
    def options(self) -> tuple[str, ...]:
        """The answers on offer, in the order of a page's buttons."""
        return (*self.classes, CANNOT_TELL)

    @override
    def list_splits(self, arm: Arm) -> list[str]:
        return [UNLABELLED] * len(self.explanations)


def decide_label(answers: Iterable[str]) -> str:
    """Return the class that most people chose for a document.

    Those who could not tell have no say. If nobody could, or classes tie, it is `CANNOT_TELL`.
    """
    counts = Counter(answer for answer in answers if answer != CANNOT_TELL)
    most = max(counts.values(), default=0)
    leaders = [label for label, count in counts.items() if count == most]
    if len(leaders) != 1:
        return CANNOT_TELL
    return leaders[0]

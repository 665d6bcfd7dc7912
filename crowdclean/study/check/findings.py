"""What the check of a study returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Finding(NamedTuple):
    """One thing that `check` found out about a study.

    Attributes:
        text: The finding, in a sentence or two for the researcher.
        is_warning: Whether it deserves a look before the study starts. If not, it only informs.
    """

    text: str
    is_warning: bool = False


@dataclass(frozen=True)
class CheckResult:
    """Everything that `check` found out about a study.

    Attributes:
        steps: The findings under each of the check's four questions, such as "Is it sound?", in
            the order in which they are asked. Every question has at least one finding.
    """

    steps: dict[str, list[Finding]]

    @property
    def warnings(self) -> list[str]:
        """The text of each finding that is a warning, in order. None of them stops the study."""
        texts = []
        for findings in self.steps.values():
            texts += [finding.text for finding in findings if finding.is_warning]
        return texts


def make_warning(text: str) -> Finding:
    """Return a finding that deserves a look before the study starts."""
    return Finding(text, is_warning=True)


def describe_scores(scores: Mapping[str, float]) -> str:
    """Return a model's accuracy on one split and, if it has one, its AUC, for a finding's text."""
    text = f"accuracy {scores['accuracy']:.1%}"
    if "auc" in scores:
        text += f", AUC {scores['auc']:.3f}"
    return text

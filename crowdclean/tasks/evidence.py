"""What a task kind is given to sum up a study, and what it returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from crowdclean.core.answers import Submission
from crowdclean.settings import Settings
from crowdclean.tasks.content import TaskContent

if TYPE_CHECKING:
    import pandas as pd


class Evidence(Protocol):
    """A study's results so far. The tables are about accuracy on the main split."""

    @property
    def settings(self) -> Settings:
        """The study's settings."""

    @property
    def is_closed(self) -> bool:
        """Whether the researcher has ended the study, so that no new task is handed out."""

    @property
    def curves(self) -> pd.DataFrame:
        """Each arm's mean and interval in each round."""

    @property
    def comparisons(self) -> pd.DataFrame:
        """Each arm and round against round 0, the gold standards, other arms and the baselines."""

    @property
    def auc_changes(self) -> pd.DataFrame:
        """The comparisons of AUC with round 0. There are none if the split has a single class."""

    @property
    def gold(self) -> pd.DataFrame:
        """The gold standards' scores, in the study file's order."""

    @property
    def baselines(self) -> pd.DataFrame:
        """The scores of the baselines, which need no crowd."""

    def is_finished(self, arm: str) -> bool:
        """Return whether no model of an arm needs workers or training."""

    def list_submissions(self, arm: str) -> list[Submission]:
        """Return the work that is in use in an arm."""

    def read_content(self, submission: Submission) -> TaskContent:
        """Return what the worker was shown, such as the predictions that they were to guess."""

    def read_labels(self, split: str) -> dict[str, str]:
        """Return the true class of each document of a split, by its id."""

    def find_accuracy(self, model: str) -> float | None:
        """Return the accuracy of the model with this name, or None if it is not trained yet."""

    def differ_clearly(self, first: str, second: str) -> bool:
        """Return whether two trained models' accuracies differ by more than chance."""


class Claims(NamedTuple):
    """A study's result in words.

    Attributes:
        headline: A short answer, which goes on from an opening such as "Simulated:".
        details: The figures behind it.
        verdicts: Sentences that complete the answer.
    """

    headline: str
    details: list[str]
    verdicts: tuple[str, ...] = ()


class Findings(NamedTuple):
    """What a sweep keeps of one run.

    Attributes:
        measures: For each `arm` and `round`, one figure, in a last column that is named for it.
        tests: Each `arm`'s last `round` `against` something of some `kind`, with the `difference`
            and the `verdict`.
    """

    measures: pd.DataFrame
    tests: pd.DataFrame


class Contrast(NamedTuple):
    """An `outcome` in one `arm` minus that of what it is set `against`, and the test's result."""

    outcome: str
    arm: str
    against: str
    difference: float
    is_clear: bool


class Sample(NamedTuple):
    """What a plan keeps of one run, to find the power of studies of other sizes.

    Attributes:
        paths: For each arm, the results of each first-round path, in any form. Where answers are
            not pooled, each worker is a path.
        compare: Makes the report's tests on any draw of such paths. One that is drawn twice
            stands for different people. It is sent between processes, so it is no closure.
        limit: What the tests depend on besides people, such as "the 50 new documents".
    """

    paths: Mapping[str, Sequence[Any]]
    compare: Callable[[Mapping[str, Sequence[Any]]], list[Contrast]]
    limit: str = ""

"""What a task kind is given to sum up a study, and what it returns."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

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
    def curves(self) -> pd.DataFrame:
        """Each arm's mean and interval in each round."""

    @property
    def comparisons(self) -> pd.DataFrame:
        """Each arm and round against round 0, the gold standards, other arms and the baselines."""

    @property
    def gold(self) -> pd.DataFrame:
        """The gold standards' scores, in the study file's order."""

    @property
    def baselines(self) -> pd.DataFrame:
        """The scores of the baselines, which need no crowd."""

    def list_submissions(self, arm: str) -> list[Submission]:
        """Return the work that is in use in an arm."""

    def read_content(self, submission: Submission) -> TaskContent:
        """Return what the worker was shown, such as the predictions that they were to guess."""

    def read_labels(self, split: str) -> dict[str, str]:
        """Return the true class of each document of a split, by its id."""

    def find_accuracy(self, model: str) -> float | None:
        """Return the accuracy of the model with this name, or None if it is not trained yet."""


class Claims(NamedTuple):
    """A study's result in words: a short answer, and the figures behind it."""

    headline: str
    details: list[str]

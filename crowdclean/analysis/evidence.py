"""A snapshot in the form from which a task kind sums up a study."""

from functools import cached_property

import numpy as np
import pandas as pd

from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.comparisons import tabulate_comparisons
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.statistics import estimate_difference
from crowdclean.core.answers import Submission
from crowdclean.core.errors import NotFoundError
from crowdclean.core.names import is_added_later
from crowdclean.core.states import StudyState
from crowdclean.core.verdicts import LEVEL
from crowdclean.runner import read_content
from crowdclean.tasks.content import TaskContent


class SnapshotEvidence:
    """The `Evidence` of one snapshot. Each table is computed only if the task kind asks for it."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.settings = snapshot.settings
        self.is_closed = snapshot.state is StudyState.CLOSED
        self._snapshot = snapshot
        self._split = snapshot.settings.main_split

    @cached_property
    def curves(self) -> pd.DataFrame:
        """Each arm's mean accuracy and its interval in each round."""
        return tabulate_curves(self._snapshot, ["accuracy"], [self._split])

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Each arm and round against round 0, the gold standards, other arms and the baselines."""
        return tabulate_comparisons(self._snapshot, self._split, "accuracy")

    @cached_property
    def auc_changes(self) -> pd.DataFrame:
        """The comparisons of AUC with round 0. There are none if the split has a single class."""
        if "auc" not in self._snapshot.list_metrics(self._split):
            return self.comparisons.head(0)
        comparisons = tabulate_comparisons(self._snapshot, self._split, "auc")
        return comparisons[comparisons["kind"] == "start"]

    @cached_property
    def gold(self) -> pd.DataFrame:
        """The gold standards' accuracy, in the study file's order. Later ones have no say."""
        gold = self._select_accuracy(tabulate_gold(self._snapshot))
        return gold[~gold["name"].map(is_added_later).astype(bool)]

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """The accuracy of each baseline, which needs no crowd."""
        return self._select_accuracy(tabulate_baselines(self._snapshot))

    def is_finished(self, arm: str) -> bool:
        """Return whether no model of an arm needs workers or training."""
        return self._snapshot.is_finished(arm)

    def list_submissions(self, arm: str) -> list[Submission]:
        """Return the work that is in use in an arm."""
        return self._snapshot.list_used_submissions(arm)

    def read_content(self, submission: Submission) -> TaskContent:
        """Return what the worker was shown."""
        return read_content(self._snapshot.study, self._model_ids[submission.task_id])

    def read_labels(self, split: str) -> dict[str, str]:
        """Return the true class of each document of a split, by its id."""
        with self._snapshot.study.read() as transaction:
            return transaction.documents.read_labels(split)

    def find_accuracy(self, model: str) -> float | None:
        """Return the accuracy of the model with this name, or None if it is not trained yet."""
        try:
            model_id = self._snapshot.find_model(model).id
        except NotFoundError:
            return None
        return self._snapshot.scores[model_id][self._split]["accuracy"]

    def differ_clearly(self, first: str, second: str) -> bool:
        """Return whether two trained models' accuracies differ by more than chance."""
        matrices = []
        for name in (first, second):
            model = self._snapshot.find_model(name)
            scores = self._snapshot.score_documents(model.id, self._split, "accuracy")
            matrices.append(scores[np.newaxis])
        return estimate_difference(*matrices).p < LEVEL

    @cached_property
    def _model_ids(self) -> dict[int, int]:
        return {task.id: task.model_id for task in self._snapshot.tasks}

    def _select_accuracy(self, scores: pd.DataFrame) -> pd.DataFrame:
        return scores[(scores["split"] == self._split) & (scores["metric"] == "accuracy")]

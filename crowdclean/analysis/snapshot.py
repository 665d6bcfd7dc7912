"""A study's results at one moment."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from crowdclean.analysis.affected import find_affected
from crowdclean.analysis.moment import Moment
from crowdclean.analysis.scored_models import ScoredModels
from crowdclean.core.values import Array
from crowdclean.modalities import get_modality
from crowdclean.models.baselines import ThresholdReset
from crowdclean.models.scoring import encode_labels, list_metrics, score_documents
from crowdclean.rounds.job import JobResult
from crowdclean.rounds.summary import ModelSummary
from crowdclean.storage import ArmModel, StoredStudy


class Snapshot(ScoredModels):
    """What analysis reads of a study. The bulky parts are read when they are first needed.

    Args:
        study: The stored study.
        moment: The moment to show. The default is now.

    Attributes:
        reanalysis: What was changed, if the votes were replayed under other settings.
        labels: For each held-out split, each document's true class by its id.
        truth: The same as positions in `classes`.
        lists: The lines of the study's word lists.
    """

    def __init__(self, study: StoredStudy, moment: Moment | None = None) -> None:
        super().__init__(moment or Moment.read(study))
        self.classes = study.classes
        self.modality = get_modality(study.settings, study.definitions)
        self.reanalysis: str | None = None
        self._is_replay = False
        with study.read() as transaction:
            self.lists = transaction.documents.read_lists()
            self._training_sizes = transaction.documents.count_training_labels()
            self.labels: dict[str, dict[str, str]] = {}
            for split in self.settings.splits:
                self.labels[split] = transaction.documents.read_labels(split)

        self.truth: dict[str, Array] = {}
        for split, labels in self.labels.items():
            self.truth[split] = encode_labels(list(labels.values()), self.classes)
        self._probabilities: dict[str, dict[int, Array]] = {}
        self._summaries: dict[int, ModelSummary] = {}
        self._resets: dict[tuple[int, str], ThresholdReset] = {}
        self._path_scores: dict[tuple[str, str], dict[tuple[str, int], Array]] = {}

    @property
    def tags(self) -> list[str]:
        """What must be said wherever these results appear."""
        tags = []
        if self.study.crowd_tag:
            tags.append(self.study.crowd_tag)
        if self.reanalysis:
            tags.append("re-analysis")
        return tags

    @property
    def title(self) -> str:
        """The study's name with its tags."""
        if not self.tags:
            return self.settings.name
        return f"{self.settings.name} ({', '.join(self.tags)})"

    @cached_property
    def affected(self) -> set[int]:
        """The ids of the models that an exclusion has left a trace on, which cannot be undone."""
        return find_affected(self, self.decisions, is_replay=self._is_replay)

    def read_probabilities(self, split: str) -> dict[int, Array]:
        """Return each scored model's probabilities on a split, by its id."""
        if split not in self._probabilities:
            with self.study.read() as transaction:
                trainings = transaction.models.trainings
                found = trainings.read_probabilities(self._training_ids, split, len(self.classes))
            self._probabilities[split] = found
        return self._probabilities[split]

    def read_model_probabilities(self, model_id: int, split: str) -> Array:
        """Return one scored model's probabilities on a split, without reading all the others'."""
        if split in self._probabilities:
            return self._probabilities[split][model_id]
        training_ids = {model_id: self._training_ids[model_id]}
        with self.study.read() as transaction:
            trainings = transaction.models.trainings
            return trainings.read_probabilities(training_ids, split, len(self.classes))[model_id]

    def read_summaries(self, ids: Collection[int]) -> dict[int, ModelSummary]:
        """Return the summaries of at least these models, by id."""
        unread = (self._training_ids.keys() & ids) - self._summaries.keys()
        if unread:
            training_ids = {model_id: self._training_ids[model_id] for model_id in unread}
            with self.study.read() as transaction:
                self._summaries |= transaction.models.trainings.read_summaries(training_ids)
        return self._summaries

    def replace_result(self, model_id: int, result: JobResult) -> None:
        """Replace a model's stored result with a replayed one, in this snapshot only."""
        self._is_replay = True
        self.scores[model_id] = result.scores
        self.decisions[model_id] = result.decisions
        if result.summary:
            self._summaries[model_id] = result.summary
        for split, probabilities in result.probabilities.items():
            self.read_probabilities(split)[model_id] = probabilities

    def reset_threshold(self, model_id: int, split: str) -> ThresholdReset:
        """Return a scored model with its threshold set on a split."""
        if (model_id, split) not in self._resets:
            probabilities = self.read_model_probabilities(model_id, split)
            class_sizes = [self._training_sizes[label] for label in self.classes]
            self._resets[model_id, split] = ThresholdReset(probabilities, class_sizes)
        return self._resets[model_id, split]

    def list_metrics(self, split: str) -> list[str]:
        """Return the metrics that a split's labels allow."""
        return list_metrics(self.truth[split], self.classes)

    def score_documents(self, model_id: int, split: str, metric: str) -> Array:
        """Return one number for each document of a split, whose mean is the model's score."""
        probabilities = self.read_probabilities(split)[model_id]
        return score_documents(metric, self.truth[split], probabilities, self.classes)

    def score_paths(self, split: str, metric: str) -> dict[tuple[str, int], Array]:
        """Return, for each of `rounds`, a matrix of paths by documents whose mean is the metric."""
        if (split, metric) not in self._path_scores:
            matrices = {}
            for key, by_path in self.rounds.items():
                rows = [self._average(models, split, metric) for models in by_path.values()]
                matrices[key] = np.array(rows)
            self._path_scores[split, metric] = matrices
        return self._path_scores[split, metric]

    def _average(self, models: list[ArmModel], split: str, metric: str) -> Array:
        by_model = [self.score_documents(model.id, split, metric) for model in models]
        return np.asarray(np.mean(by_model, axis=0))

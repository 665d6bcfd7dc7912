"""What every learner offers: a list of features, and a classifier for any weighting of them."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import ModelError
from crowdclean.core.seeds import stream
from crowdclean.core.values import Array
from crowdclean.models.estimators import build_estimator, list_steps, predict_probabilities
from crowdclean.settings import Settings


@dataclass(frozen=True)
class Classifier:
    """A fitted pipeline, with a shortcut past its first step for the study's own documents."""

    pipeline: Pipeline
    read: Callable[[str, Array], Any]  # What the first step gives for these rows of this split.

    @property
    def is_empty(self) -> bool:
        """Whether no feature is left, so that it always predicts the commonest class."""
        return isinstance(self.pipeline[-1], DummyClassifier)

    def predict(self, split: str, rows: Array) -> Array:
        return predict_probabilities(list_steps(self.pipeline[1:]), self.read(split, rows))


class Learner(ABC):
    """A study's documents, read once, from which any number of classifiers can be trained."""

    features: list[str]  # What workers can vote on. Only the training documents decide it.

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        self.settings = settings
        self.folder = folder
        self.splits = {TRAIN: train, **held_out}

    def train(
        self, weights: Array, *, closed: bool = False, by_content: bool = False
    ) -> Classifier:
        """A classifier in which feature i counts `weights[i]` times; with zero it is gone.

        Args:
            closed: Words that the training data lacks are gone too, for models that could read them.
            by_content: A training document counts by how much of it the weights leave.
        """
        prepared = self._prepare(weights, closed) if weights.any() else None
        if prepared is None:
            dummy = DummyClassifier().fit(self.splits[TRAIN].ids, self.splits[TRAIN].labels)
            return Classifier(
                Pipeline([("read", "passthrough"), ("classify", dummy)]), lambda _, rows: rows
            )
        train, options = self.splits[TRAIN], {}
        inputs = prepared.read(TRAIN, np.arange(len(train)))
        if by_content and has_fit_parameter(prepared.pipeline[-1], "sample_weight"):
            options["classify__sample_weight"] = self._weigh_documents(prepared, inputs)
        try:
            prepared.pipeline[1:].fit(inputs, np.array(train.labels), **options)
        except (ValueError, TypeError) as error:
            raise ModelError(
                f"The model cannot be trained ({error}). Check [model] in the study file."
            ) from error
        return prepared

    def sample_rows(self, split: str, n_rows: int, *names: str | int) -> Array:
        """At most this many of a split's rows, in the file's order; the same ones for the same names."""
        return np.sort(
            stream(self.settings.seed, "rows", *names).permutation(len(self.splits[split]))[:n_rows]
        )

    def build_estimator(self) -> Any:
        return build_estimator(self.settings, self.folder)

    def _weigh_documents(self, prepared: Classifier, inputs: Any) -> Array | None:
        return None

    @abstractmethod
    def _prepare(self, weights: Array, closed: bool) -> Classifier | None:
        """The classifier with only its first step fitted; None if that step would give nothing."""

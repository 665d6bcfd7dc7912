"""Training a model on a study's documents, for any weighting of the features."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import ModelError
from crowdclean.core.seeds import make_rng, seed_global_generators
from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects import Weighting
from crowdclean.models.effects.relevance import Description
from crowdclean.models.estimators import build_estimator
from crowdclean.models.own_imports import describe_error
from crowdclean.settings import Settings

# The split in which a gold standard that has its own training documents keeps the study's. The
# name is longer than any that a study file can give a split.
ORIGINAL_TRAIN = (
    "the training documents of the study, before a gold standard cleaned or replaced them"
)

# The most training documents that an explainer draws values or learns rules from.
MAX_BACKGROUND = 10_000

# From a split and rows of it to what the first step of a pipeline gives for those documents.
RowReader: TypeAlias = Callable[[str, Array], Any]


@contextmanager
def report_training_failure() -> Iterator[None]:
    """Turn whatever a researcher's own code raises in training into a `ModelError`."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise ModelError(
            f"The model cannot be trained ({describe_error(error)}). "
            "Check [model] in the study file."
        ) from error


class FeatureEffects(NamedTuple):
    """What each feature does to a model's predictions over all in-domain test documents.

    Attributes:
        importances: The columns `feature` and `importance`, most important first.
        dependence: The columns `feature`, `numeric`, `class`, `value` and `probability`.
    """

    importances: pd.DataFrame
    dependence: pd.DataFrame


@dataclass(frozen=True)
class TrainedModel:
    """One of a study's models, with what it was trained from.

    Attributes:
        learner: The documents that it was trained on.
        pipeline: The fitted pipeline, which takes raw documents.
        read: A shortcut past the pipeline's first step for the study's own documents.
        weighting: How much each feature counts.
        decisions: The crowd's decisions behind that weighting.
    """

    learner: Learner
    pipeline: Pipeline
    read: RowReader
    weighting: Weighting
    decisions: Decisions = field(default_factory=Decisions)

    @property
    def is_empty(self) -> bool:
        """Whether no feature is left, so that it always predicts the commonest class."""
        return isinstance(self.pipeline[-1], DummyClassifier)

    @cached_property
    def background(self) -> Perturber:
        """The model with a sample of its training documents, from which rules are learnt."""
        rows = self.learner.sample_rows(TRAIN, MAX_BACKGROUND)
        return self.learner.make_perturber(self, TRAIN, rows)

    def predict(self, split: str) -> Array:
        """Return the probabilities of a split's documents: one row each, one column a class.

        The likeliest class is always the one that the model's own `predict` gives.
        """
        rows = np.arange(len(self.learner.splits[split]))
        return Classifier.wrap(self.pipeline[1:]).answer(self.read(split, rows)).for_scoring()


class Learner(ABC):
    """A study's documents, read once, from which any number of models can be trained.

    Attributes:
        settings: The study's settings.
        folder: The study file's folder, where a researcher's own model may be.
        splits: The training documents and the held-out ones, by name.
        classes: The labels of the training documents, sorted.
        features: What workers can vote on. Only the training documents decide it.
    """

    features: list[str]

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        self.settings = settings
        self.folder = folder
        self.splits = {TRAIN: train, **held_out}
        self.classes = tuple(sorted(set(train.labels)))

    def train(
        self, weighting: Weighting, *, closed: bool = False, weigh_documents: bool = False
    ) -> TrainedModel:
        """Return a model in which each feature counts by its weight. With zero it is gone.

        Args:
            weighting: One weight for each of `features`.
            closed: Features that the training documents lack are gone too. This matters only
                for a model that could read them.
            weigh_documents: A training document counts by how much of it the weights leave.
        """
        weighting = self.adapt_weighting(weighting)
        built = None
        if weighting.weights.any():
            built = self._build_pipeline(weighting, closed)
        if built is None:
            return self._train_without_features(weighting)

        pipeline, read = built
        train = self.splits[TRAIN]
        inputs = read(TRAIN, np.arange(len(train)))
        options = {}
        if weigh_documents and has_fit_parameter(pipeline[-1], "sample_weight"):
            options["classify__sample_weight"] = self.weigh_documents(weighting.weights)
        self._fit(pipeline[1:], inputs, options)
        return TrainedModel(self, pipeline, read, weighting)

    def adapt_weighting(self, weighting: Weighting) -> Weighting:
        """Return the weighting as near as this model can follow it."""
        return weighting

    def sample_rows(self, split: str, n_rows: int, *names: str | int) -> Array:
        """Return at most this many of a split's rows, in order. Equal names give equal rows."""
        rng = make_rng(self.settings.seed, "rows", *names)
        shuffled = rng.permutation(len(self.splits[split]))
        return np.sort(shuffled[:n_rows])

    def build_estimator(self) -> Any:
        """Return a new, unfitted estimator as the study file describes it."""
        return build_estimator(self.settings, self.folder)

    @abstractmethod
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber for some of the study's documents, without reading them again."""

    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        """Return a function that prepares new documents, and the pipeline that explains them.

        The first step takes out what was vetoed. Explaining only the steps after it keeps a vetoed
        feature from getting a little weight by chance.
        """
        return pipeline[0].transform, pipeline[1:]

    def describe_features(self, embeddings: str | None) -> Description:
        """Return what `focus` learns relevance from: matrices with one row a feature.

        Only a learner whose features can be scaled is asked.
        """
        raise NotImplementedError

    def measure_feature_effects(self, model: TrainedModel) -> FeatureEffects | None:
        """Return what each feature does to the model, or None if there are too many to say."""
        return None

    def weigh_documents(self, weights: Array) -> Array | None:
        """Return how much each training document counts under these weights, or None for alike."""
        return None

    @abstractmethod
    def _build_pipeline(
        self, weighting: Weighting, closed: bool
    ) -> tuple[Pipeline, RowReader] | None:
        """Return a pipeline with only its first step fitted, or None if that step gives nothing."""

    def _fit(self, pipeline: Pipeline, inputs: Any, options: dict[str, Any]) -> None:
        labels = self.splits[TRAIN].labels
        with report_training_failure(), seed_global_generators(self.settings.seed):
            pipeline.fit(inputs, np.array(labels), **options)
        classes = sorted(set(labels))
        if list(getattr(pipeline, "classes_", ())) != classes:
            raise ModelError(
                f"Once it is fitted, the model's classes_ must be {classes}, in this order, and "
                "so must the columns of its probabilities. Set classes_ = numpy.unique(y) in fit."
            )

    def _train_without_features(self, weighting: Weighting) -> TrainedModel:
        train = self.splits[TRAIN]
        dummy = DummyClassifier().fit(train.ids, train.labels)
        pipeline = Pipeline([("read", "passthrough"), ("classify", dummy)])
        return TrainedModel(self, pipeline, lambda _, rows: rows, weighting)

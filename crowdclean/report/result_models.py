"""The part of `Results` that trains a study's models again, to use and explain them."""

import logging
from functools import cached_property
from typing import Any

import pandas as pd
from sklearn.pipeline import Pipeline

from crowdclean.analysis import cleaned, older_focus
from crowdclean.analysis.arm_models import name_uncleaned
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.methods import explain
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.classifier import Classifier
from crowdclean.report.paper.publishable import Publishable
from crowdclean.runner.start import restore_study
from crowdclean.settings.arm_models import list_arm_names, split_by_model
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)


class ResultModels(Publishable):
    """A study's models. Each is trained from its stored decisions when it is first asked for."""

    def __init__(self, snapshot: Snapshot, prepared: PreparedStudy | None = None) -> None:
        super().__init__(snapshot)
        self.name = snapshot.study.name
        self._given_prepared = prepared
        self._trained: dict[str | None, TrainedModel] = {}
        self._has_warned = False

    @cached_property
    def consensus(self) -> pd.DataFrame:
        """The score, as `value`, of each `arm`'s consensus model for each `split` and `metric`.

        The consensus treats each feature as most of the arm's paths did. No score has a part in
        choosing it, so its score is a fair one to report, unlike that of the best single model.

        Where a team marks a list, the consensus is its latest model. The team saw the scores.
        """
        return cleaned.tabulate_consensus(self._prepared, self._consensus_models)

    def pipeline(self, model: str | None = None) -> Pipeline:
        """Return a model as a fitted scikit-learn pipeline.

        It takes raw documents: a list of texts, a table's rows as a DataFrame, or a list of
        pictures as files, PIL images or arrays.
        """
        return self._train(model).pipeline

    def weights(self, model: str | None = None) -> pd.DataFrame:
        """Return the `weight` that cleaning gave each `feature` of a model, highest first.

        A vetoed feature weighs 0. Under `remove` every other weighs 1, and under `focus` its chance
        of being relevant, but at least 0.1. For a model that ignores scale, such as a forest, that
        is rounded to 0 or 1. These are not the classifier's coefficients.

        `source` is kept or vetoed if workers had two answers. With three it is endorsed, vetoed or
        unmarked, which includes marks that cancel out. A feature that had no vote is removed (by a
        gold standard), inferred or unjudged.
        """
        arm = cleaned.find_cleaning_arm(self.snapshot, model)
        can_endorse = arm is not None and arm.can_endorse
        return cleaned.tabulate_weights(self._train(model), can_endorse=can_endorse)

    def predict(self, documents: Any, model: str | None = None) -> pd.DataFrame:
        """Return each document's `predicted` class and that class's `probability`, in order.

        Args:
            documents: One text or picture, several, or a table's rows as a DataFrame.
            model: The model to use. The default is the first arm's consensus.
        """
        pipeline = self.pipeline(model)
        answers = Classifier.wrap(pipeline).answer(self.snapshot.modality.list_given(documents))
        predicted = pipeline.classes_[answers.labels]
        return pd.DataFrame({"predicted": predicted, "probability": answers.confidences})

    def explain(
        self, documents: Any, model: str | None = None, **options: Any
    ) -> list[Explanation]:
        """Return an explanation of a model's prediction for each document, in order.

        Args:
            documents: One text or picture, several, or a table's rows as a DataFrame.
            model: The model to explain. If it has no feature left, there are no weights.
            **options: Those of `crowdclean.explain`, such as `method` and `words`. Its `train`
                is always the study's training documents.
        """
        trained = self._train(model)
        if trained.is_empty:
            return self._explain_without_features(documents, model)
        read, pipeline = trained.learner.split_pipeline(trained.pipeline)
        train = read(self._prepared.dataset.train.contents)
        given = self.snapshot.modality.list_given(documents)
        return explain(pipeline, read(given), train=train, **options)

    @cached_property
    def _prepared(self) -> PreparedStudy:
        if self._given_prepared is not None:
            return self._given_prepared
        return PreparedStudy(restore_study(self.snapshot.study))

    @cached_property
    def _consensus_models(self) -> dict[str, TrainedModel]:
        """The consensus of each arm that has a cleaned model, by the arm's name."""
        models = {}
        for arm in self.snapshot.settings.arm:
            if self.snapshot.list_cleaned_models(arm.name):
                models[arm.name] = self._train(arm.name)
        return models

    def _train_reported(self) -> dict[str, TrainedModel]:
        """Return each uncleaned model and then the consensus of its arms, by their headings."""
        settings = self.snapshot.settings
        models = {}
        for part in split_by_model(settings):
            uncleaned = self.snapshot.find_uncleaned(part.arm[0].name)
            if uncleaned:
                models[name_uncleaned(settings, part)] = self._train(uncleaned.name)
            for arm in list_arm_names(part):
                if arm in self._consensus_models:
                    heading = f"The consensus of “{arm}”"
                    if settings.is_open_ended:
                        heading = "The latest model"
                    models[heading] = self._consensus_models[arm]
        return models

    def _train(self, model: str | None) -> TrainedModel:
        if model not in self._trained:
            self._trained[model] = cleaned.rebuild(self.snapshot, self._prepared, model)
            self._warn_of_older_focus(model)
        return self._trained[model]

    def _warn_of_older_focus(self, model: str | None) -> None:
        arm = cleaned.find_cleaning_arm(self.snapshot, model)
        if self._has_warned or arm is None:
            return
        if older_focus.has_older_results(self.snapshot, arm.name):
            logger.warning("%s: %s", self.name, older_focus.STORED_CAVEAT)
            self._has_warned = True

    def _explain_without_features(self, documents: Any, model: str | None) -> list[Explanation]:
        classes = self.snapshot.classes
        return [
            Explanation(row.predicted, row.probability, classes=classes, document="")
            for row in self.predict(documents, model).itertuples()
        ]

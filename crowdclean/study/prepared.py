"""A study whose documents are encoded once, so that any of its models can be trained quickly."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, Self

from crowdclean.core.values import UNCLEANED, Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import Learner, TrainedModel
from crowdclean.modalities.original import OriginalLearner
from crowdclean.models.baselines import EmbeddingBaseline, ThresholdReset
from crowdclean.models.effects import EFFECTS
from crowdclean.models.scoring import encode_labels, score
from crowdclean.settings import Arm, Settings
from crowdclean.settings.arm_models import list_arm_names, select_model, split_by_model
from crowdclean.study.gold import find_listed, train_gold
from crowdclean.study.loading import Study


class Evaluation(NamedTuple):
    """How a model does on the held-out splits.

    Attributes:
        probabilities: For each split, the predicted probabilities, as documents by classes.
            The unlabelled documents are among them.
        scores: For each labelled split, the value of each metric.
    """

    probabilities: dict[str, Array]
    scores: Scores


class _Memo(dict[object, Any]):
    """What one process has worked out. It arrives empty in another, so it may hold anything."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Memo, ()


class PreparedStudy:
    """A study that is ready for training.

    It is built once, and sent once to each process that trains the study's models.

    Attributes:
        settings: The study's settings.
        dataset: Its documents and word lists.
        folder: The study file's folder.
        modality: The kind of its documents.
        learner: The documents, encoded for the main model. `for_arm` gives an arm's.
        embedding_baseline: The baseline on an encoder's own vectors, for a study that has one.
        truth: For each held-out split, each document's true class as a position in the classes.
        memo: What is slow to work out and is needed for several models, such as the uncleaned one.
    """

    def __init__(self, study: Study) -> None:
        self.settings = study.settings
        self.dataset = study.dataset
        self.folder = study.folder
        self.modality = get_modality(study.settings, study.dataset.definitions)
        main, *others = split_by_model(self.settings)
        self.learner = self._encode(main)
        self._other_learners: dict[str, Learner] = {}
        for part in others:
            self._other_learners |= dict.fromkeys(list_arm_names(part), self._encode(part))
        embed = partial(self.modality.embed_documents, folder=self.folder)
        self.embedding_baseline = EmbeddingBaseline(self.dataset, embed)
        self.memo = _Memo()
        self.truth = {
            name: encode_labels(split.labels, self.dataset.classes)
            for name, split in self.dataset.held_out.items()
        }

    def warm_up(self) -> Self:
        """Do now what every process would otherwise repeat. No model is trained."""
        for arm in self.settings.arm:
            if arm.effect == "focus":
                self._get_learner(arm.name).describe_features(arm.embeddings)
        if self.settings.encoder:
            self.embedding_baseline.embed(self.settings.encoder)
        return self

    def with_settings(self, settings: Settings) -> Self:
        """Return the same encoded documents under settings that differ in arms, seed or crowd."""
        other = copy(self)
        other.settings = settings
        other.memo = _Memo()
        main, *others = split_by_model(settings)
        other.learner = _adapt(self.learner, main)
        other._other_learners = {}
        for part in others:
            learner = _adapt(self._other_learners[part.arm[0].name], part)
            other._other_learners |= dict.fromkeys(list_arm_names(part), learner)
        return other

    def for_arm(self, name: str) -> Self:
        """Return the study as if it had only this arm's model, and the arms that share it."""
        other = copy(self)
        other.settings = select_model(self.settings, name)
        other.learner = self._get_learner(name)
        other._other_learners = {}
        return other

    def split_by_model(self) -> list[Self]:
        """Return the study as `for_arm` gives it, once for each model and the main one first."""
        return [self.for_arm(part.arm[0].name) for part in split_by_model(self.settings)]

    def train(self, arm: Arm, decisions: Decisions) -> TrainedModel:
        """Return what these decisions make of the arm's model, under its effect."""
        learner = self._get_learner(arm.name)
        describe = partial(learner.describe_features, arm.embeddings)
        weighting = EFFECTS[arm.effect](learner.features, decisions, describe)
        weigh_documents = weighting.relevance is not None and arm.weigh_documents
        model = learner.train(weighting, weigh_documents=weigh_documents)
        return replace(model, decisions=decisions)

    def train_uncleaned(self) -> TrainedModel:
        """Return the main model of round 0, which is the same in every arm that has it."""
        return self.train(split_by_model(self.settings)[0].arm[0], Decisions())

    def train_gold(self, name: str) -> TrainedModel:
        """Return the gold standard of this name."""
        return train_gold(self.settings.get_gold(name), self.dataset, self.learner)

    def load_original(self) -> TrainedModel:
        """Return the researcher's fitted model as it is. The study must have one."""
        dataset = self.dataset
        return OriginalLearner(self.settings, self.folder, dataset.train, dataset.predicted).wrap()

    def train_reference(self, name: str) -> TrainedModel:
        """Return a model that needs no votes: "uncleaned", or a gold standard by its name."""
        if name == UNCLEANED:
            return self.train_uncleaned()
        return self.train_gold(name)

    def evaluate(self, model: TrainedModel) -> Evaluation:
        """Return the model's probabilities and scores on every held-out split."""
        probabilities = {split: model.predict(split) for split in self.dataset.predicted}
        return Evaluation(probabilities, self.score_splits(probabilities))

    def score_splits(self, probabilities: dict[str, Array]) -> Scores:
        """Return the scores of these probabilities, which cover every held-out split."""
        scores = {}
        for split, truth in self.truth.items():
            scores[split] = score(truth, probabilities[split], self.dataset.classes)
        return scores

    def reset_threshold(self, uncleaned: Array) -> ThresholdReset:
        """Return the baseline that is made from the uncleaned model's probabilities on a split."""
        class_sizes = [self.dataset.train.labels.count(label) for label in self.dataset.classes]
        return ThresholdReset(uncleaned, class_sizes)

    def find_listed(self, list_name: str) -> set[str]:
        """Return the features of any model that a word list names, given as in the study file."""
        listed = find_listed(list_name, self.dataset, self.learner)
        for learner in self._other_learners.values():
            listed = listed | find_listed(list_name, self.dataset, learner)
        return listed

    def _encode(self, settings: Settings) -> Learner:
        dataset = self.dataset
        return self.modality.make_learner(settings, self.folder, dataset.train, dataset.predicted)

    def _get_learner(self, arm: str) -> Learner:
        return self._other_learners.get(arm, self.learner)


def _adapt(learner: Learner, settings: Settings) -> Learner:
    """The copy goes on reading documents, and building its estimator, as the learner began to."""
    adapted = copy(learner)
    kept = {"data": learner.settings.data, "recorded": learner.settings.recorded}
    adapted.settings = settings.model_copy(update=kept)
    return adapted

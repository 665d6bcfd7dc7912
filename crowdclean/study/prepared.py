"""A study whose documents are encoded once, so that any of its models can be trained quickly."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

from crowdclean.core.values import UNCLEANED, Array, Scores
from crowdclean.core.votes import Decisions
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.baselines import EmbeddingBaseline
from crowdclean.models.effects import EFFECTS
from crowdclean.models.scoring import encode_labels, score
from crowdclean.settings import Arm, Settings
from crowdclean.study.gold import find_listed, train_gold
from crowdclean.study.loading import Study


class Evaluation(NamedTuple):
    """How a model does on the held-out splits.

    Attributes:
        probabilities: For each split, the predicted probabilities, as documents by classes.
        scores: For each split, the value of each metric.
    """

    probabilities: dict[str, Array]
    scores: Scores


class PreparedStudy:
    """A study that is ready for training.

    It is built once, and sent once to each process that trains the study's models.

    Attributes:
        settings: The study's settings.
        dataset: Its documents and word lists.
        folder: The study file's folder.
        modality: The kind of its documents.
        learner: The encoded documents.
        embedding_baseline: The baseline on an encoder's own vectors, for a study that has one.
        truth: For each held-out split, each document's true class as a position in the classes.
    """

    def __init__(self, study: Study) -> None:
        self.settings = study.settings
        self.dataset = study.dataset
        self.folder = study.folder
        self.modality = get_modality(study.settings, study.dataset.definitions)
        self.learner = self.modality.make_learner(
            self.settings, self.folder, self.dataset.train, self.dataset.held_out
        )
        embed = partial(self.modality.embed_documents, folder=self.folder)
        self.embedding_baseline = EmbeddingBaseline(self.dataset, embed)
        self.truth = {
            name: encode_labels(split.labels, self.dataset.classes)
            for name, split in self.dataset.held_out.items()
        }

    def warm_up(self) -> Self:
        """Do now what every process would otherwise repeat. No model is trained."""
        for arm in self.settings.arm:
            if arm.effect == "focus":
                self.learner.describe_features(arm.embeddings)
        if self.settings.encoder:
            self.embedding_baseline.embed(self.settings.encoder)
        return self

    def with_settings(self, settings: Settings) -> Self:
        """Return the same encoded documents under settings that differ in arms, seed or crowd."""
        other = copy(self)
        other.settings = settings
        other.learner = copy(self.learner)
        # The learner goes on reading documents, and building its estimator, as it began to.
        kept = {"data": self.learner.settings.data, "recorded": self.learner.settings.recorded}
        other.learner.settings = settings.model_copy(update=kept)
        return other

    def train(self, arm: Arm, decisions: Decisions) -> TrainedModel:
        """Return the model that these decisions give under the arm's effect."""
        describe = partial(self.learner.describe_features, arm.embeddings)
        weighting = EFFECTS[arm.effect](self.learner.features, decisions, describe)
        weigh_documents = weighting.relevance is not None and arm.weigh_documents
        model = self.learner.train(weighting, weigh_documents=weigh_documents)
        return replace(model, decisions=decisions)

    def train_uncleaned(self) -> TrainedModel:
        """Return the model of round 0, which is the same in every arm."""
        return self.train(self.settings.arm[0], Decisions())

    def train_gold(self, name: str) -> TrainedModel:
        """Return the gold standard of this name."""
        return train_gold(self.settings.get_gold(name), self.dataset, self.learner)

    def train_reference(self, name: str) -> TrainedModel:
        """Return a model that needs no votes: "uncleaned", or a gold standard by its name."""
        if name == UNCLEANED:
            return self.train_uncleaned()
        return self.train_gold(name)

    def evaluate(self, model: TrainedModel) -> Evaluation:
        """Return the model's probabilities and scores on every held-out split."""
        probabilities = {split: model.predict(split) for split in self.truth}
        return Evaluation(probabilities, self.score_splits(probabilities))

    def score_splits(self, probabilities: dict[str, Array]) -> Scores:
        """Return the scores of these probabilities, which cover every held-out split."""
        scores = {}
        for split, truth in self.truth.items():
            scores[split] = score(truth, probabilities[split], self.dataset.classes)
        return scores

    def find_listed(self, list_name: str) -> set[str]:
        """Return the features that a word list names. Its name is as in the study file."""
        return find_listed(list_name, self.dataset, self.learner)

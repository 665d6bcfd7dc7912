"""A study whose documents are encoded once, so that any of its models can be trained quickly."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np
import regex

from crowdclean.core.documents import Split
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.values import UNCLEANED, Array, Scores
from crowdclean.core.votes import MARK_EVIDENCE, Decisions
from crowdclean.core.words import split_words
from crowdclean.modalities import get_modality
from crowdclean.modalities.learner import ORIGINAL_TRAIN, Learner, TrainedModel
from crowdclean.models.baselines import SentenceBaseline
from crowdclean.models.effects import EFFECTS
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.scoring import encode_labels, score
from crowdclean.settings import Arm, Gold, Settings
from crowdclean.settings.design import MODEL_KINDS
from crowdclean.study.loading import Study

_PATTERN_SECONDS = 5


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
        sentence_baseline: The baseline on sentence embeddings, for a study with an encoder.
        truth: For each held-out split, each document's true class as a position in the classes.
    """

    def __init__(self, study: Study) -> None:
        self.settings = study.settings
        self.dataset = study.dataset
        self.folder = study.folder
        self.modality = get_modality(study.settings)
        self.learner = self._make_learner(self.dataset.train, self.dataset.held_out)
        self.sentence_baseline = SentenceBaseline(self.dataset, self.folder)
        self.truth = {
            name: encode_labels(split.labels, self.dataset.classes)
            for name, split in self.dataset.held_out.items()
        }

    def warm_up(self) -> Self:
        """Do now what every process would otherwise repeat, and raise what would fail later."""
        # A researcher's own model or arguments show their faults only in training.
        if self.settings.model.params or self.settings.model.kind not in MODEL_KINDS:
            self.train_uncleaned()
        for arm in self.settings.arm:
            if arm.effect == "focus":
                self.learner.describe_features(arm.embeddings)
        for gold in self.settings.gold:
            if gold.word_list:
                self.find_listed(gold.word_list)
        if self.settings.encoder:
            self.sentence_baseline.embed(self.settings.encoder)
        return self

    def with_settings(self, settings: Settings) -> Self:
        """Return the same encoded documents under settings that differ in arms, seed or crowd."""
        other = copy(self)
        other.settings = settings
        other.learner = copy(self.learner)
        other.learner.settings = settings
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
        gold = self.settings.get_gold(name)
        learner = self._make_gold_learner(gold)
        if gold.keep:
            listed = self.find_listed(gold.keep)
            is_kept = [feature in listed for feature in learner.features]
            return learner.train(Weighting(np.array(is_kept, dtype=float)), closed=True)

        # A model that reads meaning can read words that its training lacks, so these need vetoes.
        removed = set(self.learner.features) - set(learner.features)
        if gold.remove:
            lines = self.dataset.lists[gold.remove]
            removed |= self.find_listed(gold.remove)
            removed |= self.modality.find_listed(lines, split_words("\n".join(lines)))
        is_kept = [feature not in removed for feature in learner.features]
        vetoes = dict.fromkeys(sorted(removed), -MARK_EVIDENCE)
        return learner.train(Weighting(np.array(is_kept, dtype=float), vetoes))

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
        listed = self.modality.find_listed(self.dataset.lists[list_name], self.learner.features)
        if not listed:
            raise DataError(
                f"{list_name}: none of its entries is in the training data. "
                "Check that it is the right list."
            )
        return listed

    def _make_learner(self, train: Split, others: dict[str, Split]) -> Learner:
        return self.modality.make_learner(self.settings, self.folder, train, others)

    def _make_gold_learner(self, gold: Gold) -> Learner:
        """Return a learner for the gold standard's training documents, if it has its own.

        Patterns and a cleaned file change the training documents, and no held-out ones.
        """
        if gold.train:
            train = self.dataset.gold_train[gold.name]
        elif gold.patterns:
            train = _cut_patterns(self.dataset.train, gold.patterns)
        else:
            return self.learner
        others = {ORIGINAL_TRAIN: self.dataset.train, **self.dataset.held_out}
        return self._make_learner(train, others)


def _cut_patterns(split: Split, patterns: Sequence[str]) -> Split:
    texts = list(map(str, split.contents))
    for pattern in patterns:
        texts = [_cut_matches(pattern, text) for text in texts]
    return replace(split, contents=tuple(texts))


def _cut_matches(pattern: str, text: str) -> str:
    try:
        return regex.sub(pattern, " ", text, flags=regex.MULTILINE, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        raise SettingsError(
            f"The gold pattern {pattern!r} took over {_PATTERN_SECONDS} seconds on one document. "
            "Rewrite it so that no repeated part can match the same text in several ways."
        ) from None

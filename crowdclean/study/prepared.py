"""A study's data, read once, from which any of its models can be trained."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np
import regex

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array
from crowdclean.core.votes import Decisions
from crowdclean.data.lists import find_listed
from crowdclean.explainers.explanation import Explanation, Options
from crowdclean.explainers.methods import EXPLAINERS
from crowdclean.modalities.learner import Classifier, Learner
from crowdclean.modalities.old_learning import make_learner
from crowdclean.modalities.old_subjects import make_perturber
from crowdclean.modalities.perturber import Perturber, Predictor
from crowdclean.modalities.text.bag_learner import BagLearner
from crowdclean.modalities.text.descriptions import describe_meaning, describe_words
from crowdclean.models.effects import EFFECTS, Weighting
from crowdclean.models.scoring import encode_labels
from crowdclean.rounds.job import Card
from crowdclean.settings import Arm, Settings
from crowdclean.settings.design import KINDS
from crowdclean.study.loading import Study

_MOST_BACKGROUND = 10_000
_PATTERN_SECONDS = 5
_ORIGINAL = ""  # No study file can give a split this name.


@dataclass(frozen=True)
class Trained:
    """A classifier with what it was trained from."""

    learner: Learner
    classifier: Classifier
    weighting: Weighting
    judgements: Decisions

    @property
    def original(self) -> str:
        """The split that holds the study's training documents as they were before any gold standard's cleaning."""
        return _ORIGINAL if _ORIGINAL in self.learner.splits else TRAIN

    def explain(self, split: str, rows: Sequence[int], arm: Arm, n_words: int) -> list[Card]:
        """The arm's kind of explanation for some of the study's documents."""
        ids = [self.learner.splits[split].ids[row] for row in rows]
        if self.classifier.is_empty or not ids:
            return [Card(each, "", ()) for each in ids]
        options = Options(
            n_words, self.learner.settings.seed, arm, arm.min_recall, lambda: self._background
        )
        explanations = EXPLAINERS[arm.explainer](
            self.make_perturber(split, np.array(rows)), options
        )
        return list(map(Explanation.to_card, explanations, ids))

    def make_perturber(self, split: str, rows: Array) -> Perturber:
        pipeline, read = self.classifier.pipeline, self.classifier.read
        if isinstance(self.learner, BagLearner):
            texts = [self.learner.splits[split].contents[row] for row in rows]
            return make_perturber(Predictor.wrap(pipeline), texts, counts=read(split, rows))
        train = (
            read(TRAIN, self.learner.sample_rows(TRAIN, _MOST_BACKGROUND))
            if self.learner.settings.data.table
            else None
        )
        return make_perturber(Predictor.wrap(pipeline[1:]), read(split, rows), train=train)

    @cached_property
    def _background(self) -> Perturber:
        return self.make_perturber(TRAIN, self.learner.sample_rows(TRAIN, _MOST_BACKGROUND))


class PreparedStudy:
    """It is built once for a study, and sent once to each process that grows the study's models."""

    def __init__(self, study: Study) -> None:
        self.settings = study.settings
        self.dataset = study.dataset
        self.folder = study.folder
        self.learner = make_learner(
            self.settings, self.folder, self.dataset.train, self.dataset.held_out
        )
        self.truth = {
            name: encode_labels(each.labels, self.dataset.classes)
            for name, each in self.dataset.held_out.items()
        }
        self._descriptions: dict[str | None, list[Array]] = {}

    def prepare(self) -> Self:
        """Do now what every process would otherwise repeat, and find what would fail later."""
        if self.settings.model.params or self.settings.model.kind not in KINDS:
            self.train(self.settings.arm[0], Decisions())
        for arm in self.settings.arm:
            if arm.effect == "focus":
                self.describe(arm.embeddings)
        for path in (gold.keep or gold.remove for gold in self.settings.gold):
            if path:
                self.find_listed(path)
        return self

    def with_settings(self, settings: Settings) -> Self:
        """The same read data under settings that differ in arms, seed or crowd only."""
        other = copy(self)
        other.settings, other.learner = settings, copy(self.learner)
        other.learner.settings = settings
        return other

    def train(self, arm: Arm, judgements: Decisions) -> Trained:
        weighting = EFFECTS[arm.effect](
            self.learner.features, judgements, partial(self.describe, arm.embeddings)
        )
        classifier = self.learner.train(
            weighting.weights, by_content=weighting.inferred and arm.weigh_documents
        )
        return Trained(self.learner, classifier, weighting, judgements)

    def train_gold(self, name: str) -> Trained:
        """The gold standard of this name. Patterns and a cleaned file change the training documents only."""
        gold = self.settings.get_gold(name)
        learner = self.learner
        train = self.dataset.train
        for pattern in gold.patterns or ():
            train = replace(
                train, contents=tuple(_cut_matches(pattern, str(text)) for text in train.contents)
            )
        if gold.patterns or gold.train:
            others = {_ORIGINAL: self.dataset.train, **self.dataset.held_out}
            learner = make_learner(
                self.settings, self.folder, self.dataset.gold_train.get(name, train), others
            )
        listed = self.find_listed(path) if (path := gold.keep or gold.remove) else set()
        weights = np.array(
            [(feature in listed) == bool(gold.keep) for feature in learner.features], dtype=float
        )
        return Trained(
            learner, learner.train(weights, closed=bool(gold.keep)), Weighting(weights), Decisions()
        )

    def find_listed(self, path: str) -> set[str]:
        """The features that one of the study's word lists names."""
        listed = find_listed(
            self.dataset.lists[path], self.learner.features, table=self.settings.data.table
        )
        if not listed:
            raise DataError(
                f"{path}: none of its entries is in the training data. Check that it is the right list."
            )
        return listed

    def describe(self, embeddings: str | None) -> list[Array]:
        """What the focus effect learns relevance from."""
        if embeddings not in self._descriptions:
            if embeddings is None:
                with one_thread():
                    blocks = describe_words(self.learner.features, self.dataset.train)
            else:
                model = (
                    str(self.folder / embeddings)
                    if (self.folder / embeddings).is_dir()
                    else embeddings
                )
                blocks = [*self.describe(None), describe_meaning(self.learner.features, model)]
            self._descriptions[embeddings] = blocks
        return self._descriptions[embeddings]


def _cut_matches(pattern: str, text: str) -> str:
    try:
        return regex.sub(pattern, " ", text, flags=regex.MULTILINE, timeout=_PATTERN_SECONDS)
    except TimeoutError:
        raise SettingsError(
            f"The gold pattern {pattern!r} took over {_PATTERN_SECONDS} seconds on one document. "
            "Rewrite it so that no repeated part can match the same text in several ways."
        ) from None

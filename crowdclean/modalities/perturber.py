"""The questions that an explainer can ask about documents and a model.

Most explainers ask: what would the model say if these features were different? In a *copy* of a
document, a changed feature has a *stand-in*, which is given by its number. A word's only stand-in
is its absence. A column's stand-ins are its cells in the training rows.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.models.classifier import Answers, Classifier

BATCH_ENTRIES = 4_000_000
KEPT = -1  # In the place of a stand-in, for a feature that stays as it is.
_MOST_RULE_FEATURES = 1500


class Changes(NamedTuple):
    """Copies of documents, each with a few features changed.

    Attributes:
        rows: The document of each copy.
        features: Copies by changes: the features that may be changed.
        stand_ins: In the same shape, the stand-in for each of them, or `KEPT`.
    """

    rows: Array
    features: Array
    stand_ins: Array


class Inputs(NamedTuple):
    """What a model's final estimator sees, for explainers that read its weights.

    Attributes:
        estimator: The model's last step.
        matrix: What that step is given: documents by input columns.
        owners: Sparse, input columns by features: the share of a column that is each feature's.
    """

    estimator: Any
    matrix: Any
    owners: Any


class Perturber(ABC):
    """Documents as one model sees them, with the means to ask it about altered copies.

    A `row` is a document's position among these documents, and a `feature` a position in `names`.

    Attributes:
        modality: The name of the kind of documents.
        features_have_values: Whether there is more to say of a feature than that it is there.
        model: The model, or the part of it that copies are given to.
        names: The names of the features.
        present: Sparse, documents by features, with an entry wherever a document has a feature.
        answers: What the model says of the unaltered documents.
        n_stand_ins: How many stand-ins each feature has.
    """

    modality: str
    features_have_values = False
    model: Classifier
    names: Sequence[str]
    present: Any
    answers: Answers
    n_stand_ins: int

    @property
    def probabilities(self) -> Array:
        """The model's probabilities for the unaltered documents: documents by classes."""
        return self.answers.probabilities

    @property
    def labels(self) -> Array:
        """Each document's predicted class, as a column of `probabilities`."""
        return self.answers.labels

    @property
    def heeds_every_feature(self) -> bool:
        """Whether the model's form shows, without asking it, that every feature moves it."""
        return False

    @property
    def copies_are_costly(self) -> bool:
        """Whether LIME needs many milliseconds for each further document."""
        return False

    @property
    def copies_are_literal(self) -> bool:
        """Whether the model sees a copy as it would see the document with those changes made.

        It does not if it counts n-grams, because a copy has none that span a dropped word.
        """
        return True

    @cached_property
    def classes(self) -> tuple[Any, ...]:
        """The class of each column of `probabilities`, or its number if the model names none."""
        if self.model.classes is None:
            return tuple(range(self.probabilities.shape[1]))
        return tuple(np.asarray(self.model.classes, dtype=object).tolist())

    @cached_property
    def predictions(self) -> list[tuple[Any, float]]:
        """Each document's predicted class, with its probability rounded to single precision."""
        classes = [self.classes[label] for label in self.labels.tolist()]
        confidences = self.answers.confidences.astype(np.float32).tolist()
        return list(zip(classes, confidences, strict=True))

    def __len__(self) -> int:
        return len(self.probabilities)

    def list_features(self, row: int) -> Array:
        """Return the features that a document has, in ascending order."""
        start = self.present.indptr[row]
        end = self.present.indptr[row + 1]
        features: Array = self.present.indices[start:end]
        return features

    @abstractmethod
    def get_document(self, row: int) -> Any:
        """Return a document as its modality shows it: a text, or a row as a dictionary."""

    @abstractmethod
    def answer_changes(self, changes: Changes) -> Answers:
        """Return what the model says of these copies. Keep each document's copies together."""

    def answer_literally(self, changes: Changes) -> Answers:
        """Return what the model says of these copies as a person would write them down.

        That differs from `answer_changes` only where `copies_are_literal` is false.
        """
        return self.answer_changes(changes)

    @abstractmethod
    def list_stand_ins(self, row: int, feature: int, *, thorough: bool) -> Array:
        """Return ordinary stand-ins for a feature or, if `thorough`, also unusual ones.

        The mildest change comes first.
        """

    @abstractmethod
    def choose_contrasts(self, rows: Array, features: Array) -> Array:
        """Return, for each pair of a document and its feature, a stand-in that is far from it."""

    def read_inputs(self) -> Inputs:
        """Return the model's final estimator, with what it sees of these documents.

        Raises:
            ModelError: The model cannot be looked into, or its inputs mix several features.
        """
        raise ModelError(
            "This model is a black box: no weights can be read off it. "
            'Use "lime", "greedy" or "rules".'
        )

    def describe(self, row: int, features: Sequence[int]) -> dict[str, tuple[Predicate, ...]]:
        """Return what is true of these features in a document, except of those simply there."""
        present = set(self.list_features(row).tolist())
        absent = [self.names[feature] for feature in features if feature not in present]
        return {name: (Predicate(name, "lacks"),) for name in absent}

    def restate(self, row: int, predicates: Sequence[Predicate]) -> tuple[Predicate, ...]:
        """Return the plainest form of some predicates on one feature, which a document meets."""
        return tuple(predicates)

    def propose_predicates(self) -> list[Predicate]:
        """Return simple statements about these documents, from which rules can be made."""
        n_documents = self.present.getnnz(axis=0)
        commonest = np.argsort(-n_documents, kind="stable")[:_MOST_RULE_FEATURES]
        predicates = []
        for op in ("contains", "lacks"):
            for feature in commonest:
                predicates.append(Predicate(self.names[feature], op))
        return predicates

    def match_predicates(self, predicates: Sequence[Predicate]) -> Array:
        """Return which documents meet which predicates: booleans, documents by predicates."""
        position = {name: feature for feature, name in enumerate(self.names)}
        # A predicate may be about a feature that none of these documents has.
        known = []
        features = []
        for number, predicate in enumerate(predicates):
            if predicate.feature in position:
                known.append(number)
                features.append(position[predicate.feature])

        has_feature = np.zeros((len(self), len(predicates)), dtype=bool)
        has_feature[:, known] = self.present[:, features].toarray() != 0
        is_negated = np.array([predicate.op == "lacks" for predicate in predicates], dtype=bool)
        return np.asarray(has_feature ^ is_negated)

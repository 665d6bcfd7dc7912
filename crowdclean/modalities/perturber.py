"""The questions that an explainer can ask about documents and a model.

Most explainers ask: what would the model say if these features were gone? They ask it of
thousands of copies of a document at once, in two small arrays.

Switches: each feature of the document is wired to a numbered switch. Usually each has its own,
but the words of a long text may share some.

Masks: a matrix of ones and zeros, switches by copies, says which switches are on in each copy. A
copy keeps the features whose switches are on. So one matrix of masks serves many documents.

With the features ["moon", "puck", "the"] and the switches [0, 1, 1], the masks

    [[1, 0, 1],
     [0, 1, 1]]

stand for the three copies "moon", "puck the" and "moon puck the".
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.models.classifier import Classifier

_BATCH_ENTRIES = 4_000_000
_MOST_RULE_FEATURES = 1500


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
        probabilities: The model's answer for the unaltered documents: documents by classes.
    """

    modality: str
    features_have_values = False
    model: Classifier
    names: Sequence[str]
    present: Any
    probabilities: Array

    @cached_property
    def labels(self) -> Array:
        """Each document's predicted class, as a column of `probabilities`. In a tie, the first."""
        return np.asarray(self.probabilities.argmax(axis=1))

    @cached_property
    def classes(self) -> tuple[Any, ...]:
        """The class of each column of `probabilities`, or its number if the model names none."""
        if self.model.classes is None:
            return tuple(range(self.probabilities.shape[1]))
        return tuple(np.asarray(self.model.classes, dtype=object).tolist())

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
    def predict_copies(self, row: int, switches: Array, masks: Array) -> Array:
        """Return the probabilities for copies of one document: copies by classes.

        Args:
            row: The document.
            switches: The switch of each feature in `list_features(row)`.
            masks: Switches by copies. Copy i keeps the j-th feature if `masks[switches[j], i]`.
        """

    def predict_own_class(
        self, rows: Sequence[int], switches: Sequence[Array], masks: Array
    ) -> Array:
        """Return the predicted class's probability in copies of documents: documents by copies.

        This is the general path, which probes one document after another. A perturber that knows
        a quicker way to the same answers overrides it.

        Args:
            rows: The documents.
            switches: For each document, the switch of each of its features.
            masks: Switches by copies, the same for all documents.
        """
        answers = []
        for row, own_switches in zip(rows, switches, strict=True):
            probabilities = self.predict_copies(row, own_switches, masks)
            answers.append(probabilities[:, self.labels[row]])
        return np.array(answers)

    def read_inputs(self) -> Inputs:
        """Return the model's final estimator, with what it sees of these documents.

        Raises:
            ModelError: The model cannot be looked into, or its inputs mix several features.
        """
        raise ModelError(
            "This model is a black box: no weights can be read off it. "
            'Use "lime", "greedy" or "rules".'
        )

    def describe(self, row: int, feature: int) -> tuple[Predicate, ...]:
        """Return what is true of a feature in a document: nothing, if it is simply there."""
        if feature in self.list_features(row):
            return ()
        return (Predicate(self.names[feature], "lacks"),)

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


class ResamplingPerturber(Perturber):
    """A perturber whose features cannot be dropped, only given other values.

    LIME then draws each feature from the training documents. A feature of a copy counts as kept
    if it falls into the same bin as in the explained document.
    """

    @abstractmethod
    def resample(self, n_copies: int, rng: Generator) -> tuple[Array, Array]:
        """Return random copies' probabilities (copies by classes) and bins (features by copies)."""

    @abstractmethod
    def find_own_bins(self) -> Array:
        """Return the bins of the explained documents: features by documents."""


def split_masks(masks: Array, *, entries_per_copy: int) -> Iterator[Array]:
    """Yield the masks of a few copies at a time, so that a long text needs bounded memory."""
    n_copies = max(1, _BATCH_ENTRIES // max(1, entries_per_copy))
    for first in range(0, masks.shape[1], n_copies):
        yield masks[:, first : first + n_copies]

"""The questions that an explainer can ask."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.models.classifier import Classifier


class Inputs(NamedTuple):
    """What a model's final estimator sees, for explainers that read its weights."""

    estimator: Any
    matrix: Any  # Documents by input columns.
    owners: Any  # Input columns by features: the share of each column that belongs to each feature.


class Perturber(ABC):
    """Documents as one model sees them. A document's features are numbered in the order of `names`."""

    modality: str  # The name of the kind of documents.
    features_have_values = False  # Whether there is more to say of a feature than that it is there.
    model: Classifier
    names: Sequence[str]  # Of the features.
    present: Any  # Sparse, documents by features.
    probabilities: Array

    @cached_property
    def labels(self) -> Array:
        """Each document's predicted class, as a column of `probabilities`. In a tie, the first."""
        return np.asarray(self.probabilities.argmax(axis=1))

    @cached_property
    def classes(self) -> tuple[Any, ...]:
        known = self.model.classes
        return tuple(
            range(self.probabilities.shape[1])
            if known is None
            else np.asarray(known, dtype=object).tolist()
        )

    def __len__(self) -> int:
        return len(self.probabilities)

    def list_features(self, row: int) -> Array:
        features: Array = self.present.indices[
            self.present.indptr[row] : self.present.indptr[row + 1]
        ]
        return features

    @abstractmethod
    def get_document(self, row: int) -> Any:
        """The text, or the row as a dictionary."""

    @abstractmethod
    def probe(self, row: int, switches: Array, masks: Array) -> Array:
        """All classes' probabilities for copies of one document.

        Copy i keeps the document's j-th feature if `masks[switches[j], i]` is 1.
        """

    def ask(self, rows: Sequence[int], switches: Sequence[Array], masks: Array) -> Array:
        """As `probe` for several documents, but only each one's predicted class: documents by copies."""
        return np.array(
            [
                self.probe(r, s, masks)[:, self.labels[r]]
                for r, s in zip(rows, switches, strict=True)
            ]
        )

    def read_inputs(self) -> Inputs:
        raise ModelError(
            'This model is a black box: no weights can be read off it. Use "lime", "greedy" or "rules".'
        )

    def describe(self, row: int, feature: int) -> tuple[Predicate, ...]:
        """What is true of this feature in this document; nothing for a word that is simply there."""
        return (
            () if feature in self.list_features(row) else (Predicate(self.names[feature], "lacks"),)
        )

    def propose_predicates(self) -> list[Predicate]:
        """Simple statements from which rules can be made: here, about the 1,500 commonest words."""
        commonest = np.argsort(-self.present.getnnz(axis=0), kind="stable")[:1500]
        return [
            Predicate(self.names[word], op) for op in ("contains", "lacks") for word in commonest
        ]

    def test(self, predicates: Sequence[Predicate]) -> Array:
        """Which documents meet which predicates: documents by predicates."""
        position = {name: number for number, name in enumerate(self.names)}
        known = np.array([each.feature in position for each in predicates], dtype=bool)
        found = np.zeros((len(self), len(predicates)), dtype=bool)
        found[:, known] = (
            self.present[
                :, [position[p.feature] for p in predicates if p.feature in position]
            ].toarray()
            != 0
        )
        found ^= np.array([each.op == "lacks" for each in predicates], dtype=bool)
        return found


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

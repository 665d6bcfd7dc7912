"""The questions that an explainer can ask."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from crowdclean.core.errors import ModelError
from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.models.estimators import list_steps, predict_probabilities


@dataclass(frozen=True)
class Predictor:
    """A fitted pipeline's steps, or a function from documents to probabilities."""

    steps: list[Any] = field(default_factory=list)
    function: Callable[[Any], Any] | None = None
    classes: Sequence[Any] | None = None

    @classmethod
    def wrap(cls, model: Any, classes: Sequence[Any] | None = None) -> Self:
        model = getattr(model, "best_estimator_", model)
        if not hasattr(model, "fit") and callable(
            function := getattr(model, "predict_proba", model)
        ):
            known = getattr(getattr(function, "__self__", None), "classes_", None)
            return cls(function=function, classes=known if classes is None else classes)
        if not hasattr(model, "classes_"):
            raise ModelError(
                f"{type(model).__name__} is not a fitted classifier. Fit it, or give a function."
            )
        return cls(list_steps(model), classes=model.classes_ if classes is None else classes)

    def __call__(self, documents: Any) -> Array:
        n_documents = documents.shape[0] if hasattr(documents, "shape") else len(documents)
        answer = np.asarray(
            self.function(documents)
            if self.function
            else predict_probabilities(self.steps, documents)
        )
        n_classes = len(self.classes) if self.classes is not None else max(2, *answer.shape[1:2], 0)
        if (
            answer.shape != (n_documents, n_classes)
            or answer.dtype.kind not in "fiub"
            or not np.isfinite(answer).all()
        ):
            raise ModelError(
                f"The model returned {answer.dtype} values of shape {answer.shape}. Expected finite probabilities of "
                f"shape ({n_documents}, {n_classes}): one row a document, one column a class, as predict_proba gives."
            )
        return answer.astype(float, copy=False)


class Inputs(NamedTuple):
    """What a model's final estimator sees, for explainers that read its weights."""

    estimator: Any
    matrix: Any  # Documents by input columns.
    owners: Any  # Input columns by features: the share of each column that belongs to each feature.


class Perturber(ABC):
    """Documents as one model sees them. A document's features are numbered in the order of `names`."""

    model: Predictor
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

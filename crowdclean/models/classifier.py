"""Any classifier as one function from documents to checked probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.models.estimators import list_steps, predict_probabilities


@dataclass(frozen=True)
class Classifier:
    """A model to explain: a fitted pipeline's steps, or a function that gives probabilities.

    Attributes:
        steps: The pipeline's steps, with the estimator last. A function has none.
        function: Takes documents and returns probabilities. A pipeline has none.
        classes: The class of each column of probabilities, if known.
    """

    steps: list[Any] = field(default_factory=list)
    function: Callable[[Any], Any] | None = None
    classes: Sequence[Any] | None = None

    @classmethod
    def wrap(cls, model: Any, classes: Sequence[Any] | None = None) -> Self:
        """Return the classifier for whatever a caller gave as a model.

        Args:
            model: A fitted estimator, pipeline or parameter search, any other object with
                `predict_proba`, or a function like it.
            classes: Names for the classes, to use instead of the model's own.

        Raises:
            ModelError: It is none of these, or has not been fitted.
        """
        model = getattr(model, "best_estimator_", model)
        function = getattr(model, "predict_proba", model)
        if callable(function) and not hasattr(model, "fit"):
            if classes is None:
                owner = getattr(function, "__self__", None)  # A bound method knows its object.
                classes = getattr(owner, "classes_", None)
            return cls(function=function, classes=classes)

        if not hasattr(model, "classes_"):
            raise ModelError(
                f"{type(model).__name__} is not a fitted classifier. Fit it, or give a function."
            )
        if classes is None:
            classes = model.classes_
        return cls(list_steps(model), classes=classes)

    def __call__(self, documents: Any) -> Array:
        """Return the probabilities: one row a document, one column a class.

        Raises:
            ModelError: The model's answer has another shape, or is not all finite numbers.
        """
        if self.function:
            answer = np.asarray(self.function(documents))
        else:
            answer = predict_probabilities(self.steps, documents)

        shape = (_count_documents(documents), self._count_classes(answer))
        is_numeric = answer.dtype.kind in "fiub"
        if answer.shape != shape or not is_numeric or not np.isfinite(answer).all():
            raise ModelError(
                f"The model returned {answer.dtype} values of shape {answer.shape}. "
                f"Expected finite probabilities of shape {shape}: "
                "one row a document, one column a class, as predict_proba gives."
            )
        return answer.astype(float, copy=False)

    def _count_classes(self, answer: Array) -> int:
        """Where the classes are not known, any number from two up will do."""
        if self.classes is not None:
            return len(self.classes)
        if answer.ndim < 2:
            return 2
        return max(2, int(answer.shape[1]))


def _count_documents(documents: Any) -> int:
    if hasattr(documents, "shape"):  # A sparse matrix has no length.
        return int(documents.shape[0])
    return len(documents)

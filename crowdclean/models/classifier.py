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

"""Any classifier as one function from documents to checked probabilities and predicted classes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.core.values import Array
from crowdclean.models.asking import (
    ask_for_labels,
    ask_for_probabilities,
    is_known,
    must_be_asked_for_labels,
)
from crowdclean.models.hugging_face import HuggingFaceClassifier, is_hugging_face_pipeline
from crowdclean.models.pipelines import list_steps, transform

_LEAST_LEAD = 1e-5


class Answers(NamedTuple):
    """What a model says of some documents.

    Attributes:
        probabilities: Documents by classes.
        labels: The column of each document's predicted class. It need not be the likeliest one,
            as when the model has a tuned threshold.
    """

    probabilities: Array
    labels: Array

    @classmethod
    def join(cls, batches: Sequence["Answers"]) -> Self:
        """Return the answers of several batches as one."""
        probabilities, labels = zip(*batches, strict=True)
        return cls(np.vstack(probabilities), np.concatenate(labels))

    @property
    def confidences(self) -> Array:
        """The probability of each document's predicted class."""
        return np.asarray(self.probabilities[np.arange(len(self.labels)), self.labels])

    def for_scoring(self) -> Array:
        """Return probabilities in which each document's predicted class is also its likeliest.

        Where it is not, it is given just enough to lead. The lead grows with its probability, so
        that with two classes the documents keep their order and the AUC stays as it is.
        """
        rows = np.flatnonzero(self.probabilities.argmax(axis=1) != self.labels)
        own = self.confidences[rows]
        shortfalls = self.probabilities[rows].max(axis=1) - own
        shares = (shortfalls + _LEAST_LEAD * (1 + own)) / (shortfalls + 1)
        probabilities = self.probabilities.copy()
        probabilities[rows] *= 1 - shares[:, None]
        probabilities[rows, self.labels[rows]] += shares
        return probabilities


@dataclass(frozen=True)
class Classifier:
    """A model to explain: a fitted pipeline's steps, or a function that gives probabilities.

    Attributes:
        steps: The pipeline's steps, with the estimator last. A function has none.
        function: Takes documents and returns probabilities. A pipeline has none.
        classes: The class of each column of probabilities, if known.
        columns: The names of the columns that the model was fitted on, if it has any.
    """

    steps: list[Any] = field(default_factory=list)
    function: Callable[[Any], Any] | None = None
    classes: Sequence[Any] | None = None
    columns: Sequence[str] | None = None

    @classmethod
    def wrap(cls, model: Any, classes: Sequence[Any] | None = None) -> Self:
        """Return the classifier for whatever a caller gave as a model.

        Args:
            model: A fitted estimator, pipeline or parameter search, any other object with
                `predict_proba`, a function like it, or a Hugging Face pipeline.
            classes: Names for the classes, to use instead of the model's own.

        Raises:
            ModelError: It is none of these, or has not been fitted.
        """
        if is_hugging_face_pipeline(model):
            model = HuggingFaceClassifier(model)
        model = getattr(model, "best_estimator_", model)
        owner = getattr(model, "__self__", model)  # A bound method knows its object.
        if classes is None:
            classes = getattr(owner, "classes_", None)
        columns = getattr(owner, "feature_names_in_", None)
        if callable(model) and not hasattr(model, "predict_proba"):
            return cls(function=model, classes=classes, columns=columns)

        steps = [model] if _predicts_in_its_own_way(model) else list_steps(model)
        estimator = steps[-1]
        is_black_box = hasattr(estimator, "predict_proba") and not is_known(type(estimator))
        if not hasattr(estimator, "classes_") and not is_black_box:
            raise ModelError(
                f"{type(model).__name__} is not a fitted classifier. Fit it, or give a function."
            )
        return cls(steps, classes=classes, columns=columns)

    def __call__(self, documents: Any) -> Array:
        """Return the probabilities: one row a document, one column a class.

        Raises:
            ModelError: The model fails, or its answer has another shape or is not finite numbers.
        """
        with _report_failure():
            inputs = transform(self.steps[:-1], documents)
            return self._predict_probabilities(inputs, count_documents(documents))

    def answer(self, documents: Any) -> Answers:
        """Return the probabilities, and the classes that the model's own `predict` gives.

        A model without `predict` and `classes_` predicts its likeliest class; in a tie, the first.

        Raises:
            ModelError: As for the probabilities, or a predicted class is not one of `classes_`.
        """
        with _report_failure():
            inputs = transform(self.steps[:-1], documents)
            probabilities = self._predict_probabilities(inputs, count_documents(documents))
            estimator = self._find_estimator()
            if not must_be_asked_for_labels(estimator):
                return Answers(probabilities, probabilities.argmax(axis=1))
            return Answers(probabilities, ask_for_labels(estimator, inputs))

    def _find_estimator(self) -> Any:
        """Return the last step, or the object whose `predict_proba` the function is, or None."""
        if self.steps:
            return self.steps[-1]
        if getattr(self.function, "__name__", "") == "predict_proba":
            return getattr(self.function, "__self__", None)
        return None

    def _predict_probabilities(self, inputs: Any, n_documents: int) -> Array:
        if self.function:
            answer = np.asarray(self.function(inputs))
        else:
            answer = ask_for_probabilities(self.steps[-1], inputs)

        shape = (n_documents, self._count_classes(answer))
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


def _predicts_in_its_own_way(model: Any) -> bool:
    """Return whether a researcher's class decides, so that its steps alone are not the model."""
    methods = [getattr(model, name, None) for name in ("predict", "predict_proba")]
    return not all(map(is_known, filter(None, methods)))


@contextmanager
def _report_failure() -> Iterator[None]:
    try:
        yield
    except (CrowdcleanError, MemoryError):
        raise
    except Exception as error:  # The user's own code may raise anything.
        raise ModelError(
            f"The model failed on these documents or on altered copies of them "
            f"({type(error).__name__}: {error}). Give them in the form that it was trained on."
        ) from error


def count_documents(documents: Any) -> int:
    """Return how many texts or rows there are."""
    if hasattr(documents, "shape"):  # A sparse matrix has no length.
        return int(documents.shape[0])
    return len(documents)

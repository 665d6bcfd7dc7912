"""Any classifier as one function from documents to checked probabilities and predicted classes."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.core.values import Array
from crowdclean.models.estimators import list_steps, transform
from crowdclean.models.hugging_face import HuggingFaceClassifier, is_hugging_face_pipeline
from crowdclean.models.internals import ask_trees
from crowdclean.models.svm import convert_scores_to_probabilities

_KNOWN_LIBRARIES = ("sklearn.", "imblearn.", "crowdclean.")

# These always predict their likeliest class, so they need not be asked twice. They are given by
# name because the forest is slow to import.
_PREDICT_THE_LIKELIEST = frozenset(
    {"LogisticRegression", "MultinomialNB", "ComplementNB", "RandomForestClassifier", "RbfSVM"}
)
_LEAST_LEAD = 1e-5

# Where scikit-learn's wrappers keep the estimator whose scores they pass on.
_INNER_ESTIMATORS = frozenset({"best_estimator_", "final_estimator_", "estimator_", "estimator"})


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
        is_black_box = hasattr(estimator, "predict_proba") and not _is_known(type(estimator))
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
            if not _must_be_asked_for_labels(estimator):
                return Answers(probabilities, probabilities.argmax(axis=1))
            return Answers(probabilities, _predict_labels(estimator, inputs))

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
            answer = _ask_for_probabilities(self.steps[-1], inputs)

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


def _ask_for_probabilities(estimator: Any, inputs: Any) -> Array:
    """Return an estimator's probabilities or, if it has only scores, their softmax."""
    from_trees = ask_trees(estimator, inputs)
    if from_trees is not None:
        return from_trees
    if hasattr(estimator, "predict_proba"):
        return np.asarray(estimator.predict_proba(inputs))
    if not hasattr(estimator, "decision_function"):
        raise ModelError(
            f"{type(estimator).__name__} gives neither probabilities nor scores. Use one that does."
        )
    scores = _make_score_by_class(estimator).decision_function(inputs)
    return convert_scores_to_probabilities(np.asarray(scores))


def _make_score_by_class(estimator: Any) -> Any:
    """Return a copy in which an SVM that scores pairs of classes scores each class instead.

    That needs no refitting. The SVM may be the estimator, or lie inside it.
    """
    if not isinstance(estimator, BaseEstimator):
        return estimator
    estimator = copy(estimator)
    fields = vars(estimator)
    if fields.get("decision_function_shape") == "ovo":
        fields["decision_function_shape"] = "ovr"
    if isinstance(estimator, Pipeline):
        name, last_step = estimator.steps[-1]
        estimator.steps = [*estimator.steps[:-1], (name, _make_score_by_class(last_step))]
    for name in _INNER_ESTIMATORS.intersection(fields):
        fields[name] = _make_score_by_class(fields[name])
    return estimator


def _must_be_asked_for_labels(estimator: Any) -> bool:
    if not hasattr(estimator, "predict") or not hasattr(estimator, "classes_"):
        return False
    kind = type(estimator)
    return kind.__name__ not in _PREDICT_THE_LIKELIEST or not _is_known(kind)


def _predict_labels(estimator: Any, inputs: Any) -> Array:
    """Return the position in `classes_` of each class that the estimator predicts."""
    classes = np.asarray(estimator.classes_, dtype=object).tolist()
    positions = {name: position for position, name in enumerate(classes)}
    predicted = np.asarray(estimator.predict(inputs), dtype=object).ravel().tolist()
    for name in predicted:
        if name not in positions:
            raise ModelError(
                f"The model predicted {name!r}, which is not one of its classes_ {classes}. "
                "Have predict return one of those for each document."
            )
    return np.array([positions[name] for name in predicted])


def _predicts_in_its_own_way(model: Any) -> bool:
    """Return whether a researcher's class decides, so that its steps alone are not the model."""
    methods = [getattr(model, name, None) for name in ("predict", "predict_proba")]
    return not all(map(_is_known, filter(None, methods)))


def _is_known(class_or_method: Any) -> bool:
    return str(getattr(class_or_method, "__module__", "")).startswith(_KNOWN_LIBRARIES)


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

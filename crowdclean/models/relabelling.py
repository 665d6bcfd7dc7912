"""A researcher's fitted model, made to answer with the classes of a study."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.data.table import as_category
from crowdclean.models.classifier import Classifier

# A numbered class is taken for a label if this share of the documents that get it have that label.
_LEAST_AGREEMENT = 0.7


class Relabelled(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A fitted classifier whose classes have the study's names, and are sorted.

    A model that gives neither probabilities nor scores counts as sure of each answer. Exported
    pipelines name this class.

    Args:
        model: Any object with `predict_proba`, `decision_function` or `predict`.
        names: The study's class for each of the model's own, in the model's order.
    """

    def __init__(self, model: Any, names: Mapping[str, str]) -> None:
        self.model = model
        self.names = names

    def __sklearn_is_fitted__(self) -> bool:
        return True

    @property
    def classes_(self) -> Array:
        """The study's classes."""
        return np.array(sorted(self.names.values()))

    def fit(self, X: Any, y: Any = None) -> Self:
        """Return the model as it is."""
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return the probabilities, with a column for each of `classes_`."""
        if not _gives_scores(self.model):
            return np.asarray(self.predict(X)[:, None] == self.classes_, dtype=float)
        own_order = list(self.names.values())
        probabilities = Classifier([self.model], classes=own_order)(X)
        return probabilities[:, np.argsort(own_order)]

    def predict(self, X: Any) -> Array:
        """Return the class that the model itself predicts for each document."""
        if not hasattr(self.model, "predict"):
            return np.asarray(self.classes_[self.predict_proba(X).argmax(axis=1)])
        answers = _predict_own_classes(self.model, X)
        if set(answers) - self.names.keys():  # It may answer in words, and score by position.
            _require_known(answers, self.classes_.tolist())
            spellings = {as_category(name): name for name in self.classes_}
            return np.array([spellings[as_category(answer)] for answer in answers])
        return np.array([self.names[answer] for answer in answers])


def match_classes(
    model: Any, inputs: Any, labels: Sequence[str], given: Sequence[str]
) -> dict[str, str]:
    """Return the study's class for each of a model's own, in the model's order.

    Args:
        model: The fitted model.
        inputs: Training documents of every class, as the model takes them.
        labels: Their labels.
        given: The study file's `fitted_classes`.

    Raises:
        ModelError: The classes do not match.
    """
    classes = sorted(set(labels))
    own, answers = _find_own_classes(model, inputs)
    spellings = {as_category(name): name for name in classes}
    matched = [spellings.get(as_category(name), "") for name in given or own]
    are_numbered = all(name.lstrip("-").replace(".", "").isdigit() for name in own)
    if not given and not all(matched) and (are_numbered or own == ["False", "True"]):
        matched = [_find_usual_label(name, answers, labels) for name in own]
    if len(matched) != len(own) or sorted(matched) != classes:
        _refuse(own, classes, given)
    return dict(zip(own, matched, strict=True))


def _gives_scores(model: Any) -> bool:
    return hasattr(model, "predict_proba") or hasattr(model, "decision_function")


def _predict_own_classes(model: Any, inputs: Any) -> list[str]:
    return list(map(str, np.asarray(model.predict(inputs)).ravel().tolist()))


def _find_own_classes(model: Any, inputs: Any) -> tuple[list[str], list[str]]:
    """Return the model's classes in the order of its scores, and the one that each input gets."""
    if not _gives_scores(model):
        answers = _predict_own_classes(model, inputs)
        return list(map(str, getattr(model, "classes_", sorted(set(answers))))), answers
    scores = Classifier([model])(inputs)
    own = list(map(str, getattr(model, "classes_", range(scores.shape[1]))))
    return own, [own[position] for position in scores.argmax(axis=1)]


def _find_usual_label(own: str, answers: Sequence[str], labels: Sequence[str]) -> str:
    counts = Counter(label for answer, label in zip(answers, labels, strict=True) if answer == own)
    for label, count in counts.items():
        if count >= _LEAST_AGREEMENT * counts.total():
            return label
    return ""


def _require_known(answers: Sequence[str], classes: list[str]) -> None:
    known = set(map(as_category, classes))
    unknown = sorted({answer for answer in answers if as_category(answer) not in known})
    if unknown:
        raise ModelError(
            f"The fitted model predicted {unknown[0][:60]!r}, which is none of {classes}. "
            "Have its predict return one class for each document."
        )


def _refuse(own: list[str], classes: list[str], given: Sequence[str]) -> NoReturn:
    advice = "Give data that has the model's classes, and no others."
    if len(own) == len(classes):
        opening = "Correct fitted_classes" if given else "Add fitted_classes"
        advice = f"{opening} under [model]: the data's label for each of the former, in order."
    raise ModelError(
        f"The fitted model's classes are {own[:20]}, and the data's are {classes[:20]}. {advice}"
    )

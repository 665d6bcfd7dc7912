"""An explanation in words and colours that a lay person can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crowdclean.core.predicates import Predicate
from crowdclean.core.templates import load_templates
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill


@dataclass(frozen=True)
class ShownFeature:
    """One line of an explanation's list.

    Attributes:
        phrase: The word, or a statement such as "age is under 10".
        weight: The feature's weight. A positive one supports the predicted class.
        direction: The class that it points to or away from, in words.
        side: "a" or "b", which chooses a colour and an underline. With two classes, each class
            always has the same side.
        strength: From 1 to 3, against the strongest feature of the explanation.
    """

    phrase: str
    weight: float
    direction: str
    side: str
    strength: int


@dataclass(frozen=True)
class ShownExplanation:
    """An explanation with its document, ready for a template.

    Attributes:
        label: The predicted class, under the name that the wording gives it.
        side: The side of that class, as in `ShownFeature`.
        flipped: Whether removing all the features is known to change the prediction.
        features: Each feature's line, strongest first.
        document: What the modality's `show` gave.
        offered: The document's other features that a worker can add, if the task allows it.
    """

    label: str
    side: str
    flipped: bool
    features: dict[str, ShownFeature]
    document: object
    offered: Sequence[str] = ()


def show_explanation(
    explanation: Explanation,
    document: Any,
    modality: Modality,
    classes: Sequence[str],
    wording: Wording,
    *,
    can_add: bool = False,
) -> ShownExplanation:
    """Return all that a template needs to show an explanation of this document.

    With `can_add`, that includes the features that the explanation does not list.
    """
    offered = []
    if can_add:
        offered = modality.offer_features(document, explanation.weights)
    label = str(explanation.label)
    return ShownExplanation(
        label=wording.labels.get(label, label),
        side=_choose_sides(label, classes)[0],
        flipped=bool(explanation.flipped),
        features=show_features(explanation, classes, wording),
        document=modality.show(document, explanation.weights, can_add=can_add),
        offered=offered,
    )


def show_features(
    explanation: Explanation, classes: Sequence[str], wording: Wording
) -> dict[str, ShownFeature]:
    """Return the line for each feature of an explanation, strongest first."""
    label = str(explanation.label)
    own_side, other_side = _choose_sides(label, classes)
    supporting, opposing = _write_directions(label, classes, wording)
    strongest = max(map(abs, explanation.weights.values()), default=1)

    features = {}
    for feature, weight in explanation.weights.items():
        phrase = write_phrase(feature, explanation.conditions.get(feature, ()), wording)
        strength = _rate_strength(abs(weight), strongest)
        if weight > 0:
            features[feature] = ShownFeature(phrase, weight, supporting, own_side, strength)
        else:
            features[feature] = ShownFeature(phrase, weight, opposing, other_side, strength)
    return features


def write_phrase(feature: str, conditions: Sequence[Predicate], wording: Wording) -> str:
    """Return a feature's conditions in words, or its name if it has none."""
    if not conditions:
        return feature
    constants = {condition.op: _write_constant(condition) for condition in conditions}
    if len(conditions) == 2 and constants.keys() == {">=", "<"}:
        return fill(wording.between, feature=feature, low=constants[">="], high=constants["<"])

    texts = {
        "contains": wording.contains,
        "lacks": wording.lacks,
        "==": wording.equals,
        "!=": wording.differs,
        "<": wording.under,
        ">=": wording.at_least,
        "missing": wording.missing,
    }
    phrases = []
    for condition in conditions:
        constant = _write_constant(condition)
        phrases.append(fill(texts[condition.op], feature=feature, constant=constant))
    return ", ".join(phrases)


def render_for_notebook(explanation: Explanation) -> str:
    """Return an explanation as HTML that carries its own style."""
    modality = MODALITIES[explanation.modality]
    classes = list(map(str, explanation.classes))
    shown = show_explanation(explanation, explanation.document, modality, classes, Wording())
    template = load_templates().get_template("explainers/templates/notebook.html")
    return template.render(shown=shown, modality=modality, remark=explanation.remark)


def _choose_sides(label: str, classes: Sequence[str]) -> tuple[str, str]:
    """Return the side of the predicted class, and the side of what speaks against it."""
    if len(classes) == 2 and label == classes[1]:
        return "b", "a"
    return "a", "b"


def _write_directions(label: str, classes: Sequence[str], wording: Wording) -> tuple[str, str]:
    """Return what is said of a feature that supports the class, and of one that opposes it."""
    name = wording.labels.get(label, label)
    supporting = fill(wording.supports, label=name)
    if len(classes) != 2:
        return supporting, fill(wording.opposes, label=name)
    other = classes[0] if label == classes[1] else classes[1]
    return supporting, fill(wording.supports, label=wording.labels.get(other, other))


def _rate_strength(size: float, strongest: float) -> int:
    if size > strongest * (2 / 3):
        return 3
    if size > strongest * (1 / 3):
        return 2
    return 1


def _write_constant(predicate: Predicate) -> str:
    if isinstance(predicate.constant, float):
        return f"{predicate.constant:.10g}"
    return str(predicate.constant)

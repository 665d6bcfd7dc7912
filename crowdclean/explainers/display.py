"""An explanation in words and colours that a lay person can read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from crowdclean.core.templates import load_templates
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.phrases import write_change, write_phrase
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.modalities.table.naming import find_plain_value
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill


@dataclass(frozen=True)
class ShownFeature:
    """One line of an explanation's list.

    Attributes:
        phrase: The word, or a statement such as "age is under 10".
        weight: The feature's weight. A positive one supports the predicted class.
        direction: The class that it points to or away from, in words. For a what-if it is the value
            that the column would take, and for a rule's condition it is empty.
        side: "a" or "b", which chooses a colour and an underline. With two classes, each class
            always has the same side. A rule's condition is "neutral".
        strength: From 1 to 3, against the strongest feature. A rule's condition has none.
        illustration: A picture of the feature, as a `data:` address, if it has one.
    """

    phrase: str
    weight: float
    direction: str
    side: str
    strength: int | None
    illustration: str = ""


@dataclass(frozen=True)
class ShownExplanation:
    """An explanation with its document, ready for a template.

    Attributes:
        label: The predicted class, under the name that the wording gives it.
        side: The side of that class, as in `ShownFeature`.
        hint: What is true of the features together, such as how often their rule holds, or "".
        features: Each feature's line, strongest first.
        document: What the modality's `show` gave.
        plain_values: By column, the plain name of each of a row's values that has one.
        offered: The document's other features that a worker can add, if the task allows it.
    """

    label: str
    side: str
    hint: str
    features: dict[str, ShownFeature]
    document: object
    plain_values: dict[str, str]
    offered: Sequence[str] = ()


def show_explanation(
    explanation: Explanation,
    document: Any,
    modality: Modality,
    classes: Sequence[str],
    wording: Wording,
    *,
    can_add: bool = False,
    is_rule: bool = False,
) -> ShownExplanation:
    """Return all that a template needs to show an explanation of this document.

    Args:
        explanation: What to show.
        document: The explained document.
        modality: Its kind.
        classes: All of the model's classes.
        wording: The words to show it in.
        can_add: Also give the features that the explanation does not list.
        is_rule: The explanation is a rule, even if it was stored without its `rule`.
    """
    offered = []
    if can_add:
        offered = modality.offer_features(document, explanation.weights)
    features = show_features(explanation, classes, wording, is_rule=is_rule)
    for name in features.keys() & modality.illustrations.keys():
        features[name] = replace(features[name], illustration=modality.illustrations[name])
    return ShownExplanation(
        label=_name_class(explanation.label, wording),
        side=_choose_sides(str(explanation.label), classes)[0],
        hint=write_hint(explanation, wording, is_rule=is_rule),
        features=features,
        document=modality.show(document, explanation.weights, can_add=can_add),
        plain_values=_name_values(document, wording),
        offered=offered,
    )


def show_features(
    explanation: Explanation, classes: Sequence[str], wording: Wording, *, is_rule: bool = False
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
        if is_rule or explanation.rule:
            features[feature] = ShownFeature(phrase, weight, "", "neutral", None)
        elif feature in explanation.changes:
            change = write_change(feature, explanation.changes[feature], wording)
            features[feature] = ShownFeature(phrase, weight, change, own_side, strength)
        elif weight > 0:
            features[feature] = ShownFeature(phrase, weight, supporting, own_side, strength)
        else:
            features[feature] = ShownFeature(phrase, weight, opposing, other_side, strength)
    return features


def write_hint(explanation: Explanation, wording: Wording, *, is_rule: bool = False) -> str:
    """Return what is true of an explanation's features taken together, or "" if nothing is."""
    if not explanation.weights:
        return ""
    if is_rule or explanation.rule:
        return _write_rule_hint(explanation, wording)
    if explanation.changes and explanation.flipped:
        return fill(wording.what_if, label=_name_class(explanation.label_after, wording))
    if explanation.changes:
        return wording.what_if_same
    # Only words can be left out. A column has conditions, and its flip needs its changed value.
    if explanation.flipped and not explanation.conditions:
        return wording.flip
    return ""


def render_for_notebook(explanation: Explanation) -> str:
    """Return an explanation as HTML that carries its own style."""
    modality = MODALITIES[explanation.modality]
    classes = list(map(str, explanation.classes))
    shown = show_explanation(explanation, explanation.document, modality, classes, Wording())
    template = load_templates().get_template("explainers/templates/notebook.html")
    return template.render(shown=shown, modality=modality, remark=explanation.remark)


def _write_rule_hint(explanation: Explanation, wording: Wording) -> str:
    opening = fill(wording.rule, label=_name_class(explanation.label, wording))
    rule = explanation.rule
    if rule is None:
        return opening
    return f"{opening} {fill(wording.rule_count, count=rule.n_agreeing, total=rule.n_meeting)}"


def _name_class(label: object, wording: Wording) -> str:
    return wording.labels.get(str(label), str(label))


def _name_values(document: Any, wording: Wording) -> dict[str, str]:
    names = {}
    for column in wording.values:
        if name := find_plain_value(wording, column, document[column]):
            names[column] = name
    return names


def _choose_sides(label: str, classes: Sequence[str]) -> tuple[str, str]:
    """Return the side of the predicted class, and the side of what speaks against it."""
    if len(classes) == 2 and label == classes[1]:
        return "b", "a"
    return "a", "b"


def _write_directions(label: str, classes: Sequence[str], wording: Wording) -> tuple[str, str]:
    """Return what is said of a feature that supports the class, and of one that opposes it."""
    name = _name_class(label, wording)
    supporting = fill(wording.supports, label=name)
    if len(classes) != 2:
        return supporting, fill(wording.opposes, label=name)
    other = classes[0] if label == classes[1] else classes[1]
    return supporting, fill(wording.supports, label=_name_class(other, wording))


def _rate_strength(size: float, strongest: float) -> int:
    if size > strongest * (2 / 3):
        return 3
    if size > strongest * (1 / 3):
        return 2
    return 1

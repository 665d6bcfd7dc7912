"""An explanation in words and colours that a lay person can read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from crowdclean.core.templates import load_templates
from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.hints import write_hint
from crowdclean.explainers.phrases import write_change, write_phrase
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.modalities.table.naming import find_plain_value
from crowdclean.settings import Arm, Wording
from crowdclean.settings.wording import fill

_NEUTRAL = "neutral"  # The side of what is not shown to speak for any class.


@dataclass(frozen=True)
class ShownFeature:
    """One line of an explanation's list.

    Attributes:
        phrase: The word, or a statement such as "age is under 10".
        weight: The feature's weight. A positive one supports the predicted class.
        direction: The class that it points to or away from, in words. For a what-if it is the value
            that the column would take, and for a rule's condition it is empty.
        side: "a" or "b", which chooses a colour and an underline. With two classes, each class
            always has the same side. A rule's condition is "neutral", as is every feature where
            the prediction is hidden.
        strength: From 1 to 3, against the strongest feature. A rule's condition has none.
        illustration: A picture of the feature, as a `data:` address, if it has one.
        is_highlighted: Whether the feature is also marked in the document.
    """

    phrase: str
    weight: float
    direction: str
    side: str
    strength: int | None
    illustration: str = ""
    is_highlighted: bool = True


@dataclass(frozen=True)
class ShownExplanation:
    """An explanation with its document, ready for a template.

    Attributes:
        label: The predicted class, under the name that the wording gives it, or "" if hidden.
        side: The side of that class, as in `ShownFeature`.
        hint: What is true of the features together, such as how often their rule holds, or "".
        features: Each feature's line: strongest first or, if strengths are hidden, by name.
        document: What the modality's `show` gave.
        plain_values: By column, the plain name of each of a row's values that has one.
        offered: The document's other features that a worker can add, if the task allows it.
        is_in_full: Whether even a long document is shown whole, and not cut to passages.
    """

    label: str
    side: str
    hint: str
    features: dict[str, ShownFeature]
    document: object
    plain_values: dict[str, str]
    offered: Sequence[str] = ()
    is_in_full: bool = False

    def with_document(self, document: object) -> "ShownExplanation":
        """Return the explanation for the template of one part of its document."""
        return replace(self, document=document)

    def highlights(self, feature: str | None) -> bool:
        """Return whether this is a listed feature that is also marked in the document."""
        return feature in self.features and self.features[feature].is_highlighted


def show_explanation(
    explanation: Explanation,
    document: Any,
    modality: Modality,
    classes: Sequence[str],
    wording: Wording,
    *,
    can_add: bool = False,
    arm: Arm | None = None,
) -> ShownExplanation:
    """Return all that a template needs to show an explanation of this document.

    Args:
        explanation: What to show.
        document: The explained document.
        modality: Its kind.
        classes: All of the model's classes.
        wording: The words to show it in.
        can_add: Also give the features that the explanation does not list.
        arm: The arm whose workers will see it. Whatever the arm hides is left out of the result,
            so that no template can give it away.
    """
    hidden = arm.hidden if arm else frozenset()
    features = show_list(explanation, classes, wording, arm=arm)
    for name in features.keys() & modality.illustrations.keys():
        features[name] = replace(features[name], illustration=modality.illustrations[name])
    highlighted = [name for name, feature in features.items() if feature.is_highlighted]

    label = wording.name_class(explanation.label)
    side = _choose_sides(str(explanation.label), classes)[0]
    if "prediction" in hidden:
        label, side = "", _NEUTRAL
    hint = write_hint(explanation, wording, is_rule=_shows_rules(arm), names_answer=bool(label))
    if features and arm and not arm.explains:
        hint = wording.unexplained
    return ShownExplanation(
        label=label,
        side=side,
        hint=hint,
        features=features,
        document=modality.show(document, highlighted, can_add=can_add),
        plain_values=_name_values(document, wording),
        offered=modality.offer_features(document, features) if can_add else [],
        is_in_full=arm is not None and arm.task == "label",
    )


def show_list(
    explanation: Explanation, classes: Sequence[str], wording: Wording, *, arm: Arm | None
) -> dict[str, ShownFeature]:
    """Return the lines of an explanation in the order in which an arm's workers see them."""
    features = show_features(explanation, classes, wording, is_rule=_shows_rules(arm))
    return _hide_parts(features, arm.hidden if arm else (), explanation.changes)


def _shows_rules(arm: Arm | None) -> bool:
    """An older study stored its rules' explanations without their `rule`."""
    return arm is not None and arm.explainer == "rules"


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
        if is_rule or explanation.rule or weight == 0:
            features[feature] = ShownFeature(phrase, weight, "", _NEUTRAL, None)
        elif feature in explanation.changes:
            change = write_change(feature, explanation.changes[feature], wording)
            features[feature] = ShownFeature(phrase, weight, change, own_side, strength)
        elif weight > 0:
            features[feature] = ShownFeature(phrase, weight, supporting, own_side, strength)
        else:
            features[feature] = ShownFeature(phrase, weight, opposing, other_side, strength)
    return features


def render_for_notebook(explanation: Explanation) -> str:
    """Return an explanation as HTML that carries its own style."""
    modality = MODALITIES[explanation.modality]
    classes = list(map(str, explanation.classes))
    shown = show_explanation(explanation, explanation.document, modality, classes, Wording())
    template = load_templates().get_template("explainers/templates/notebook.html")
    return template.render(shown=shown, modality=modality, remark=explanation.remark)


def _hide_parts(
    features: dict[str, ShownFeature], hidden: Collection[str], changed: Collection[str]
) -> dict[str, ShownFeature]:
    """Return the lines without the hidden parts, or anything from which those could be told.

    The classes that features point to add up to the prediction, so they go with it. A what-if's
    changed value names no class, and stays.
    """
    names = list(features)
    if "strengths" in hidden:
        names.sort(key=lambda name: (features[name].phrase.casefold(), name))
    left = {}
    for name in names:
        feature = features[name]
        if "highlights" in hidden:
            feature = replace(feature, is_highlighted=False)
        if "strengths" in hidden:
            feature = replace(feature, weight=0.0, strength=None)
        if "prediction" in hidden:
            direction = feature.direction if name in changed else ""
            feature = replace(
                feature, weight=abs(feature.weight), direction=direction, side=_NEUTRAL
            )
        left[name] = feature
    return left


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
    name = wording.name_class(label)
    supporting = fill(wording.supports, label=name)
    if len(classes) != 2:
        return supporting, fill(wording.opposes, label=name)
    other = classes[0] if label == classes[1] else classes[1]
    return supporting, fill(wording.supports, label=wording.name_class(other))


def _rate_strength(size: float, strongest: float) -> int:
    if size > strongest * (2 / 3):
        return 3
    if size > strongest * (1 / 3):
        return 2
    return 1

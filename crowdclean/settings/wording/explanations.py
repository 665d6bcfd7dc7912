"""How an explanation is put into words."""

from typing import Annotated

from pydantic import StringConstraints

from crowdclean.settings.section import Section

PlainName = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class ExplanationWording(Section):
    """The wording of a prediction, its features and their conditions."""

    labels: dict[str, str] = {}
    columns: dict[str, PlainName] = {}
    """Plain names for a table's columns, such as { SibSp = "brothers and sisters aboard" }."""
    values: dict[str, dict[str, PlainName]] = {}
    """Plain names for a column's values, such as { Embarked = { S = "Southampton" } }."""
    prediction: str = "The computer’s answer:"
    supports: str = "points to {label}"
    opposes: str = "points away from {label}"
    strengths: tuple[str, str, str] = ("weak", "medium", "strong")
    rule: str = "Together, these make a rule of thumb for when it answers “{label}”."
    rule_count: str = "It did so in {count} of the {total} cases we checked where all of them hold."
    flip: str = "Without all of these, its answer would change."
    what_if: str = "With all of the changes below, its answer would be “{label}”."
    what_if_same: str = "With all of the changes below, it would be less sure of the same answer."
    rule_no_answer: str = "Together, these make a rule of thumb for one of its answers."
    what_if_no_answer: str = "With all of the changes below, its answer would change."
    unexplained: str = "This list says nothing about what the computer relied on."
    instead: str = "if it were {constant}"
    instead_missing: str = "if it were not known"

    region: str = "Region {number}"
    region_examples: str = "Regions of the same kind"
    about_regions: str = (
        "Each clue is a kind of region. It comes with a few examples of its kind, lit up in the "
        "pictures that the computer learnt from."
    )
    picture_description: str = "A picture with its regions outlined and numbered"
    plain_picture_description: str = "A picture"

    contains: str = "“{feature}” is present"
    lacks: str = "“{feature}” is absent"
    equals: str = "{feature} is {constant}"
    differs: str = "{feature} is not {constant}"
    under: str = "{feature} is under {constant}"
    at_least: str = "{feature} is {constant} or more"
    between: str = "{feature} is from {low} to under {high}"
    between_whole: str = "{feature} is from {low} to {high}"
    before: str = "{feature} is before {constant}"
    on_or_after: str = "{feature} is {constant} or later"
    between_dates: str = "{feature} is {low} or later, but before {high}"
    missing: str = "{feature} is not known"

    def name_class(self, label: object) -> str:
        """Return what workers see a class called."""
        return self.labels.get(str(label), str(label))

    def name_feature(self, feature: str) -> str:
        """Return what workers see a word or a column called."""
        return self.columns.get(feature, feature)

"""How an explanation is put into words."""

from crowdclean.settings.section import Section


class ExplanationWording(Section):
    """The wording of a prediction, its features and their conditions."""

    labels: dict[str, str] = {}
    prediction: str = "The computer’s answer:"
    supports: str = "points to {label}"
    opposes: str = "points away from {label}"
    strengths: tuple[str, str, str] = ("weak", "medium", "strong")
    rule: str = "It follows a rule: when all of these hold, it answers {label}."
    flip: str = "Without all of these, its answer would change."

    contains: str = "{feature}"
    lacks: str = "“{feature}” is absent"
    equals: str = "{feature} is {constant}"
    differs: str = "{feature} is not {constant}"
    under: str = "{feature} is under {constant}"
    at_least: str = "{feature} is {constant} or more"
    between: str = "{feature} is from {low} to under {high}"
    missing: str = "{feature} is not known"

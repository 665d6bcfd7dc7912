"""A line of the list of what a model leans on."""

from dataclasses import dataclass

from crowdclean.core.predicates import Predicate


@dataclass(frozen=True)
class RankedFeature:
    """A feature, with how much and in which direction it moves a model's predictions.

    Attributes:
        feature: Its name.
        importance: Its global importance over a sample of the training documents.
        label: The class for which it speaks most.
        is_against: Whether it speaks against that class instead. That is said only where there
            are more than two classes, of a feature that speaks for none.
        conditions: What is true of a column where it speaks most, such as `age < 10`.
    """

    feature: str
    importance: float
    label: str
    is_against: bool = False
    conditions: tuple[Predicate, ...] = ()

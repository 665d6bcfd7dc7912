"""Simple statements about features, from which conditions and rules are made."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Operator: TypeAlias = Literal["contains", "lacks", "==", "!=", "<", ">=", "missing"]
Constant: TypeAlias = bool | int | float | str | None


@dataclass(frozen=True)
class Predicate:
    """A simple statement about one feature of a document, such as `age < 10`.

    A `Rule` is made of predicates, and so are the `conditions` of an `Explanation`.

    Attributes:
        feature: The word or column that the statement is about.
        op: What is stated. A text "contains" or "lacks" a word. A table's cell is "missing", or
            is compared with `constant` by "==", "!=", "<" or ">=".
        constant: The number, category or date that a cell is compared with. A bound is an `int`
            only for whole numbers, and a date is text such as "2020-03-01". It is None for
            "contains", "lacks" and "missing".
    """

    feature: str
    op: Operator
    constant: Constant = None

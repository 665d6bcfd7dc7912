"""Simple statements about features, from which conditions and rules are made."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Operator: TypeAlias = Literal["contains", "lacks", "==", "!=", "<", ">=", "missing"]


@dataclass(frozen=True)
class Predicate:
    """A simple statement about one feature of a document, such as `age < 10`.

    A `Rule` is made of predicates, and so are the `conditions` of an `Explanation`.

    Attributes:
        feature: The word or column that the statement is about.
        op: What is stated. A text "contains" or "lacks" a word. A table's cell is "missing", or
            is compared with `constant` by "==", "!=", "<" or ">=".
        constant: The number or category that a cell is compared with. It is None for
            "contains", "lacks" and "missing".
    """

    feature: str
    op: Operator
    constant: float | str | None = None

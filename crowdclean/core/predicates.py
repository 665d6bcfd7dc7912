"""Simple statements about features, from which conditions and rules are made."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

Operator: TypeAlias = Literal["contains", "lacks", "==", "!=", "<", ">=", "missing"]


@dataclass(frozen=True)
class Predicate:
    """A simple statement about one feature, such as `age < 10`."""

    feature: str
    op: Operator
    constant: float | str | None = None

"""What readers see splits, metrics and p-values called."""

import math
from collections.abc import Iterable

from crowdclean.core.documents import TEST


def name_split(split: str) -> str:
    return {TEST: "in domain", "ood": "out of domain"}.get(split, f"out of domain ({split})")


def write_p(p: float) -> str:
    return "no test" if math.isnan(p) else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def join(items: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last

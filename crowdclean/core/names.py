"""How names, p-values and lists are written for readers."""

import math
from collections.abc import Container, Iterable
from itertools import count

from crowdclean.core.documents import TEST, UNLABELLED

_ADDED_LATER = ", added later"


def name_split(split: str) -> str:
    """Return what readers see a held-out split called, such as "in domain" for the test split."""
    if split == TEST:
        return "in domain"
    if split == UNLABELLED:
        return "without labels"
    if split == "ood":
        return "out of domain"
    return f"out of domain ({split})"


def mark_added_later(name: str) -> str:
    """Return the name of a split or gold standard that was not part of the study's design."""
    return name + _ADDED_LATER


def is_added_later(name: str) -> bool:
    """Return whether a split or gold standard has such a name. It is then never primary."""
    return name.endswith(_ADDED_LATER)


def write_p(p: float) -> str:
    """Return a p-value as "p = 0.042" or "p < 0.001", or "no test" if it is NaN."""
    if math.isnan(p):
        return "no test"
    if p < 0.001:
        return "p < 0.001"
    return f"p = {p:.3f}"


def write_points(difference: float) -> str:
    """Return the size of a difference between two shares, such as "12.5 points"."""
    return f"{100 * abs(difference):.1f} points"


def write_signed_points(difference: float) -> str:
    """Return a difference between two shares in points, with its sign and no unit, as "+12.5"."""
    return f"{100 * difference:+z.1f}".replace("-", "−")


def capitalise(text: str) -> str:
    """Return the text with a capital first letter. Unlike `str.capitalize`, it lowers no other."""
    return text[:1].upper() + text[1:]


def join_with_and(items: Iterable[str]) -> str:
    """Return one or more items as a list in a sentence, such as "a, b and c"."""
    *leading, last = items
    if not leading:
        return last
    return f"{', '.join(leading)} and {last}"


def find_free_name(name: str, taken: Container[str]) -> str:
    """Return the first of NAME, NAME-2, NAME-3 and so on that is not taken."""
    free = name
    numbers = count(2)
    while free in taken:
        free = f"{name}-{next(numbers)}"
    return free

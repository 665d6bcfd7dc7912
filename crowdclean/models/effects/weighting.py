"""What an effect returns."""

from typing import NamedTuple

from crowdclean.core.values import Array


class Weighting(NamedTuple):
    """How much each feature counts in a model."""

    weights: Array  # One for each feature.
    doubted: frozenset[str] = frozenset()  # Kept features that the other votes speak against.
    inferred: bool = False  # Whether unjudged features have weights of their own.

"""Planting features in a document, to see whether a model's answer moves."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from crowdclean.core.documents import Document

MAX_PLANTED = 5  # The most features that one document gets.


class Planting(NamedTuple):
    """Two altered copies of a document.

    Attributes:
        vetoed: The copy with vetoed features planted in it.
        control: The copy with features that are like those, but were not vetoed.
    """

    vetoed: Document
    control: Document


class Planter(ABC):
    """Plants features by what the training documents say of them. It never asks a model."""

    @abstractmethod
    def plant(
        self, document: Document, answer: str, vetoed: Collection[str], rng: np.random.Generator
    ) -> Planting | None:
        """Return copies that point away from the class `answer`, or None if no veto can."""

"""What an explainer is given beside the documents."""

from collections.abc import Callable
from dataclasses import dataclass

from crowdclean.modalities.perturber import Perturber
from crowdclean.settings import Lime


@dataclass(frozen=True)
class Options:
    """The settings of all explainers. Each explainer reads those that concern it.

    Attributes:
        words: The most features in an explanation, or None for all of them.
        seed: The seed from which every random choice derives.
        lime: How LIME samples and fits.
        min_recall: The least share of a class's predictions that a rule must cover.
        find_background: Returns the same model's perturber for its training documents. It is a
            function because that perturber is slow to make and only rules need it.
    """

    words: int | None
    seed: int
    lime: Lime
    min_recall: float
    find_background: Callable[[], Perturber]

"""What an explainer is given beside the documents."""

from collections.abc import Callable
from dataclasses import dataclass

from crowdclean.modalities.perturber import Perturber
from crowdclean.settings import Lime


@dataclass(frozen=True)
class Options:
    words: int | None
    seed: int
    lime: Lime
    min_recall: float
    find_background: Callable[
        [], Perturber
    ]  # The same model on its training documents, made only if needed.

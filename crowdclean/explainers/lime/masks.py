"""The random copies of LIME for text, shared by all documents.

Copy i keeps each word with chance p_i, and p is even over (0, 1), so the number dropped is uniform as in the
paper. A document of d words uses the first d rows of one matrix.
"""

from functools import cached_property, lru_cache

import numpy as np

from crowdclean.core.seeds import stream
from crowdclean.core.values import Array
from crowdclean.explainers.lime.surrogate import Surrogate, weigh_by_distance

MOST_SWITCHES = 192
SHORT = 40  # Up to this many words, p_i is a poor stand-in for the share that a copy really keeps.
_RIDGE = 0.001  # The `lime` package's ridge of 1 halves the weight in a one-word document.

# From the share of words kept. Unlike the `lime` package's, the last two do not grow with the document.
_DISTANCES = {
    "cosine": lambda kept: 1 - np.sqrt(kept),
    "euclidean": lambda kept: np.sqrt(1 - kept),
    "manhattan": lambda kept: 1 - kept,
}


class Masks:
    """The copies for one seed and kernel, and the regression that goes with each length of document."""

    def __init__(
        self, seed: int, n_copies: int, n_switches: int, distance: str, width: float
    ) -> None:
        self.n_switches = n_switches
        self.distance = distance
        self.width = width
        self.chances = (np.arange(n_copies) + 0.5) / n_copies
        draws = stream(seed, "masks", n_copies).integers(
            2**16, size=(n_switches, n_copies), dtype=np.uint16
        )
        self.on = draws < (self.chances * 2**16).astype(np.uint16)
        self.on[:, -1] = True  # The document itself.
        self._short: dict[int, Surrogate] = {}

    def find_surrogate(self, n_words: int) -> Surrogate:
        if n_words > SHORT:
            return self._long
        if n_words not in self._short:
            self._short[n_words] = self._make_short(n_words)
        return self._short[n_words]

    @cached_property
    def _long(self) -> Surrogate:
        return Surrogate(self.on.astype(np.float32), self._weigh(self.chances), _RIDGE)

    def _make_short(self, n_words: int) -> Surrogate:
        """Each distinct copy once, weighed by how often it was drawn and by the share that it really keeps."""
        codes = 2.0 ** np.arange(n_words) @ self.on[:n_words]
        _, first, n_drawn = np.unique(codes, return_index=True, return_counts=True)
        n_drawn[-1] = 1  # As in the `lime` package, the whole document counts once.
        masks = self.on[:n_words].take(first, axis=1).astype(np.float32)
        return Surrogate(
            masks, n_drawn * self._weigh(masks.sum(axis=0).astype(float) / n_words), _RIDGE
        )

    def _weigh(self, kept: Array) -> Array:
        return weigh_by_distance(100 * _DISTANCES[self.distance](kept), self.width)


draw_masks = lru_cache(maxsize=4)(Masks)

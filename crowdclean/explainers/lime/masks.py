"""The random masks of LIME for text, which all documents share.

Each copy has its own chance of keeping a word. These chances are spread evenly between 0 and 1,
so the number of dropped words is uniform, as in the paper.

The masks are drawn once. A document of d words uses the first d switches, whatever its words
are, so the costly part of fitting the surrogate is also done once for all documents.
"""

from collections.abc import Callable
from functools import cached_property, lru_cache

import numpy as np

from crowdclean.core.seeds import make_rng
from crowdclean.core.values import Array
from crowdclean.explainers.lime.surrogate import Surrogate, weigh_by_distance
from crowdclean.explainers.options import Options

MAX_SWITCHES = 192
_MIN_SWITCHES = 48
_COPIES_PER_SWITCH = 4
_MIN_COPIES = 400
_MAX_SHORT_WORDS = 40
_DRAW_RANGE = 2**16
_RIDGE = 0.001  # The `lime` package's ridge of 1 would halve the weight in a one-word document.

# The defaults and the scale of the `lime` package.
_DEFAULT_DISTANCE = "cosine"
_DEFAULT_KERNEL_WIDTH = 25.0
_DISTANCE_SCALE = 100

# A copy's distance from its document, given the share of words that it keeps. Unlike in the `lime`
# package, the last two do not grow with the document, so one kernel width suits all lengths.
_DISTANCES: dict[str, Callable[[Array], Array]] = {
    "cosine": lambda share_kept: 1 - np.sqrt(share_kept),
    "euclidean": lambda share_kept: np.sqrt(1 - share_kept),
    "manhattan": lambda share_kept: 1 - share_kept,
}


class Masks:
    """The masks for one seed and kernel, and the surrogate for each length of document.

    Attributes:
        n_switches: The number of switches.
        distance: The name of the distance between a copy and its document.
        kernel_width: The distance over which a copy's weight falls off.
        chances: Each copy's chance of keeping a word, in rising order.
        is_on: Switches by copies. The last copy is the whole document.
    """

    def __init__(
        self, seed: int, n_copies: int, n_switches: int, distance: str, kernel_width: float
    ) -> None:
        self.n_switches = n_switches
        self.distance = distance
        self.kernel_width = kernel_width
        self.chances = (np.arange(n_copies) + 0.5) / n_copies

        # Small whole numbers are quicker to draw than fractions.
        rng = make_rng(seed, "masks", n_copies)
        draws = rng.integers(_DRAW_RANGE, size=(n_switches, n_copies), dtype=np.uint16)
        self.is_on = draws < (self.chances * _DRAW_RANGE).astype(np.uint16)
        self.is_on[:, -1] = True
        self._short_surrogates: dict[int, Surrogate] = {}

    def find_surrogate(self, n_words: int) -> Surrogate:
        """Return the surrogate for documents that use this many switches.

        In a long document, the share of words that a copy keeps is close to its chance of keeping
        each. Copies are then weighed by that chance, and one surrogate serves all lengths. Up to
        40 words the two differ too much, so each length has a surrogate of its own.
        """
        if n_words > _MAX_SHORT_WORDS:
            return self._long_surrogate
        if n_words not in self._short_surrogates:
            self._short_surrogates[n_words] = self._make_short_surrogate(n_words)
        return self._short_surrogates[n_words]

    @cached_property
    def _long_surrogate(self) -> Surrogate:
        return Surrogate(self.is_on.astype(np.float32), self._weigh(self.chances), _RIDGE)

    def _make_short_surrogate(self, n_words: int) -> Surrogate:
        """Return a surrogate that has each distinct mask once, weighed by how often it came up."""
        is_on = self.is_on[:n_words]
        # Read as a binary number, each mask has a code of its own. The whole document's is highest.
        codes = 2.0 ** np.arange(n_words) @ is_on
        _, first_copies, n_drawn = np.unique(codes, return_index=True, return_counts=True)
        n_drawn[-1] = 1  # As in the `lime` package, the whole document counts once.
        masks = is_on.take(first_copies, axis=1).astype(np.float32)
        shares_kept = masks.sum(axis=0).astype(float) / n_words
        return Surrogate(masks, n_drawn * self._weigh(shares_kept), _RIDGE)

    def _weigh(self, shares_kept: Array) -> Array:
        distances = _DISTANCE_SCALE * _DISTANCES[self.distance](shares_kept)
        return weigh_by_distance(distances, self.kernel_width)


# A study explains many models with the same few sets of masks.
draw_masks = lru_cache(maxsize=4)(Masks)


def choose_masks(options: Options, n_copies: int) -> Masks:
    """Return masks with about this many copies, and no more switches than they can tell apart.

    There are at least 400 copies, unless the options themselves ask for fewer.
    """
    n_copies = max(n_copies, min(options.lime.samples, _MIN_COPIES))
    n_switches = max(_MIN_SWITCHES, n_copies // _COPIES_PER_SWITCH)
    n_switches = min(n_switches, MAX_SWITCHES)
    distance = options.lime.distance or _DEFAULT_DISTANCE
    kernel_width = options.lime.kernel_width or _DEFAULT_KERNEL_WIDTH
    return draw_masks(options.seed, n_copies, n_switches, distance, kernel_width)

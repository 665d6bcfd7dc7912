"""Asking a model about the masked copies of many documents, in batches."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from crowdclean.core.values import Array
from crowdclean.explainers.lime.masks import Masks
from crowdclean.explainers.lime.surrogate import Surrogate
from crowdclean.modalities.masking_perturber import MaskingPerturber

_BATCH_COPIES = 250_000
_BATCH_SCORES = 1_000_000  # On the way to its answer, a copy gets a score for each class.


class Summary(NamedTuple):
    """All that a fit needs of the model's answers for the copies of one document.

    Attributes:
        row: The document's position in the perturber.
        surrogate: The surrogate whose masks made the copies.
        moments: The moment of each switch that the document uses; see `Surrogate.summarise`.
        sum_of_squares: The answers' weighted sum of squares about their mean.
    """

    row: int
    surrogate: Surrogate
    moments: Array
    sum_of_squares: float


def ask_about_copies(
    perturber: MaskingPerturber, switches: dict[int, Array], masks: Masks
) -> Iterator[Summary]:
    """Yield a summary of the model's answers for each document, shortest document first.

    Args:
        perturber: The documents and their model.
        switches: For each row to ask about, the switch of each of its features.
        masks: The masks that make the copies.
    """
    n_used = {row: int(row_switches.max()) + 1 for row, row_switches in switches.items()}
    for surrogate, rows in _split_into_batches(n_used, masks, len(perturber.classes)):
        most_used = n_used[rows[-1]]
        batch_switches = [switches[row] for row in rows]
        answers = perturber.predict_own_class(rows, batch_switches, surrogate.masks[:most_used])
        moments, sums_of_squares = surrogate.summarise(answers, most_used)
        for position, row in enumerate(rows):
            own_moments = moments[position, : n_used[row]]
            yield Summary(row, surrogate, own_moments, sums_of_squares[position])


def _split_into_batches(
    n_used: dict[int, int], masks: Masks, n_classes: int
) -> Iterator[tuple[Surrogate, list[int]]]:
    """Yield batches of rows that share a surrogate, in rising order of the switches they use.

    Every document costs as much as the longest in its batch, so similar lengths go together.
    """
    shortest_first = sorted(n_used, key=lambda row: n_used[row])
    groups = groupby(shortest_first, key=lambda row: masks.find_surrogate(n_used[row]))
    for surrogate, group in groups:
        rows = list(group)
        most_copies = min(_BATCH_COPIES, _BATCH_SCORES // n_classes)
        batch_size = max(1, most_copies // surrogate.n_copies)
        for start in range(0, len(rows), batch_size):
            yield surrogate, rows[start : start + batch_size]

"""Planting another row's values in a row."""

from collections.abc import Collection, Sequence

import numpy as np
from typing_extensions import override

from crowdclean.core.documents import Document, Split
from crowdclean.modalities.planter import MAX_PLANTED, Planter, Planting


class ValuePlanter(Planter):
    """Swaps some of a row's values for those of a training row of another class.

    Args:
        train: Training rows.
        columns: The columns that may be swapped.
    """

    def __init__(self, train: Split, columns: Sequence[str]) -> None:
        self._rows = train.contents
        self._labels = np.array(train.labels)
        self._columns = columns

    @override
    def plant(
        self, document: Document, answer: str, vetoed: Collection[str], rng: np.random.Generator
    ) -> Planting | None:
        shuffled = [self._columns[position] for position in rng.permutation(len(self._columns))]
        planted = [column for column in shuffled if column in vetoed][:MAX_PLANTED]
        donors = np.flatnonzero(self._labels != answer)
        if not planted or not donors.size:
            return None
        control = [column for column in shuffled if column not in vetoed][: len(planted)]
        donor = self._rows[rng.choice(donors)]
        return Planting(_swap(document, donor, planted), _swap(document, donor, control))


def _swap(row: Document, donor: Document, columns: Sequence[str]) -> Document:
    assert isinstance(row, dict)
    assert isinstance(donor, dict)
    return row | {column: donor[column] for column in columns}

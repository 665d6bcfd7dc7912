"""Telling held-out rows that repeat training rows from those that equal them by chance."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from typing import TypeAlias

from crowdclean.core.documents import Document, Split
from crowdclean.data.table import as_category
from crowdclean.modalities.table.cells import parse_number

Row: TypeAlias = tuple[str, ...]

_FEWEST_ROWS = 20  # Fewer distinct rows say too little about how often rows agree.
_MOST_COPIES = 3  # The mean number of copies of a row, above which the table lists a few kinds.
_MOST_CHANCE = 0.01
_IMPLAUSIBLE = 1e-3


def read_values(document: Document) -> Row:
    """Return a row's cells in a form that survives saving it again, as 1.50 becomes 1.5."""
    assert isinstance(document, dict)
    return tuple(map(_normalise, document.values()))


def find_repeats(split: Split, train: Split) -> set[int]:
    """Return the positions of the held-out rows that are copies of training rows.

    In a table of a few categories nearly every row has an equal, and none of them is a copy. So
    equal rows count only if chance cannot explain them.
    """
    rows = list(map(read_values, split.contents))
    train_rows = list(map(read_values, train.contents))
    counts = Counter(train_rows)
    equal = {position for position, row in enumerate(rows) if row in counts}
    if not equal:
        return equal
    if _are_distinctive(counts) or _has_too_many(rows, counts):
        return equal
    labelled = _add_labels(rows, split)
    train_labelled = _add_labels(train_rows, train)
    if _is_reordered(labelled, train_labelled):
        return equal
    return _find_same_ids(split.ids, labelled, dict(zip(train.ids, train_labelled, strict=True)))


def _add_labels(rows: Sequence[Row], split: Split) -> list[Row]:
    return [(*row, label) for row, label in zip(rows, split.labels, strict=True)]


def _normalise(cell: str) -> str:
    number = parse_number(cell, ".")
    return as_category(cell) if number is None else repr(number)


def _is_reordered(rows: Sequence[Row], train_rows: Sequence[Row]) -> bool:
    """Return whether each kind of row is exactly as frequent as in training, against the odds."""
    counts = Counter(train_rows)
    if Counter(rows) != counts:
        return False
    # Two counts with the mean n agree about once in √(4πn) draws. The last follows from the rest.
    chances = [(4 * math.pi * count) ** -0.5 for count in sorted(counts.values())[:-1]]
    return math.prod(chances) < _IMPLAUSIBLE


def _are_distinctive(counts: Counter[Row]) -> bool:
    """Return whether a new row would hardly ever equal a training row by chance."""
    if len(counts) < _FEWEST_ROWS or counts.total() > _MOST_COPIES * len(counts):
        return False
    return _estimate_chance_of_an_equal(counts) <= _MOST_CHANCE


def _estimate_chance_of_an_equal(rows: Collection[Row]) -> float:
    """Return that chance, from distinct rows, so that copies among them do not raise it.

    Where rows agree by chance, others agree in all but one column. How often that column's own
    cells agree tells how many equal rows there are for each such pair.
    """
    # Taking a cell's hash from its row's sum leaves it out without copying the row.
    sums = [sum(map(hash, enumerate(row))) for row in rows]
    chances = [0.0]
    for column, cells in enumerate(zip(*rows, strict=True)):
        rests = Counter(
            total - hash((column, cell)) for total, cell in zip(sums, cells, strict=True)
        )
        n_near_twins = sum(count * (count - 1) for count in rests.values())
        agreement = sum((count / len(rows)) ** 2 for count in Counter(cells).values())
        if n_near_twins:
            chances.append(n_near_twins / len(rows) * agreement / (1 - agreement))
    return max(chances)


def _has_too_many(rows: Sequence[Row], counts: Counter[Row]) -> bool:
    """Return whether rows that stand only once in training recur far more often than by chance.

    A new row equals one of those about as often as a training row has exactly one equal (Good
    1953). Twice that rate is allowed, because another domain has other favourite rows.
    """
    from scipy.stats import binom

    n_pairs = sum(count == 2 for count in counts.values())
    chance = 2 * (n_pairs + 1) / counts.total()
    n_recurring = sum(counts[row] == 1 for row in set(rows))
    return bool(binom.sf(n_recurring - 1, len(rows), min(1.0, 2 * chance)) < _IMPLAUSIBLE)


def _find_same_ids(ids: Sequence[str], rows: Sequence[Row], train: dict[str, Row]) -> set[int]:
    """Return the rows that have a training row's id or number, if all of them equal that row."""
    shared = {position for position, name in enumerate(ids) if name in train}
    if any(rows[position] != train[ids[position]] for position in shared):
        return set()
    # Two sorted files begin alike anyway, so only a change from one row to the next is evidence.
    counts = Counter(train.values())
    chance = 1.0
    for position in shared:
        if rows[position] != rows[position - 1]:
            chance *= counts[rows[position]] / len(train)
    return shared if chance < _IMPLAUSIBLE else set()

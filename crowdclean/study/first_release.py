"""Going on with a study that release 0.1 started.

That release read some files differently: it kept id columns and leaked rows, numbered documents
anew after a split by domain, and took dates for categories. Such a study goes on with the documents
in its database, so its files are read only to notice that someone has edited them.
"""

import logging
from collections import Counter
from collections.abc import Sequence

from crowdclean.core.documents import TEST, TRAIN, Dataset, Document, Split
from crowdclean.modalities.table.cells import parse_number
from crowdclean.modalities.table.columns import find_types, list_cells
from crowdclean.settings import Settings
from crowdclean.study.dataset import hash_dataset

logger = logging.getLogger(__name__)

_GAPS = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "."}
_LIST_MARKS = "[]'\""  # It kept these round a list of one item.


def keep_column_types(settings: Settings, dataset: Dataset) -> Settings:
    """Return settings under which the columns that 0.1 took for categories stay categories."""
    data = settings.data
    if not data.table:
        return settings
    rows = dataset.train.contents
    types = find_types(rows, data)
    categorical = [*data.categorical, *types.dates]
    for column in types.numbers:
        filled = [cell for cell in list_cells(rows, column) if cell.lower() not in _GAPS]
        if any(parse_number(cell, data.decimal) is None for cell in filled):
            categorical.append(column)
    data = data.model_copy(update={"categorical": tuple(categorical)})
    return settings.model_copy(update={"data": data})


def list_changed_data(stored: Dataset, read: Dataset) -> list[str]:
    """Return the splits and lists that were edited since the start, by the names of their hashes.

    If the reader had to guess or to repair something, a difference may be its own. That is logged,
    and counts as no change.
    """
    stored_hashes = hash_dataset(stored)
    differing = [name for name, new in hash_dataset(read).items() if stored_hashes.get(name) != new]
    changed = [name for name in differing if not _has_same_documents(name, stored, read)]
    if changed and any(note.is_guess for note in read.notes):
        logger.warning(
            "The files of %s were edited, or are now read differently than when the study started. "
            "It goes on with the data that it started with.",
            ", ".join(map(repr, changed)),
        )
        return []
    return changed


def _has_same_documents(name: str, stored: Dataset, read: Dataset) -> bool:
    """Return whether a split differs only in its ids, its id columns and what is left out."""
    example = read.train.contents[0]
    gold = name.removeprefix("gold ")
    if gold != name and gold in read.gold_train and gold in stored.gold_train:
        return _count([read.gold_train[gold]], example) <= _count(
            [stored.gold_train[gold]], example
        )

    # Without its id columns, a table's test set is split off by another draw.
    names = [TRAIN, TEST] if name in (TRAIN, TEST) else [name]
    if not set(names) <= {TRAIN, *stored.held_out} & {TRAIN, *read.held_out}:
        return False
    before, n_before = _pool(stored, names, example)
    after, n_after = _pool(read, names, example)
    return after <= before and n_after == n_before


def _pool(
    dataset: Dataset, names: Sequence[str], example: Document
) -> tuple[Counter[tuple[str, ...]], int]:
    """Return the documents of these splits, and their number before leaked ones were left out."""
    splits = {TRAIN: dataset.train, **dataset.held_out}
    counts = _count([splits[name] for name in names], example)
    return counts, counts.total() + sum(dataset.n_leaked.get(name, 0) for name in names)


def _count(splits: Sequence[Split], example: Document) -> Counter[tuple[str, ...]]:
    """Return how often each labelled document occurs, with only the example's columns."""
    counts: Counter[tuple[str, ...]] = Counter()
    for split in splits:
        for content, label in zip(split.contents, split.labels, strict=True):
            if isinstance(content, dict):
                cells = [content.get(column, "\0") for column in example]
            else:
                cells = [content]
            counts[tuple(cell.strip(_LIST_MARKS) for cell in [label, *cells])] += 1
    return counts

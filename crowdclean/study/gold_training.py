"""Keeping held-out documents out of a gold standard's own training file.

Researchers clean a copy of their whole file, so it holds the test and out-of-domain documents too,
and no longer word for word. Each of its documents is therefore traced to the one it was made from.
"""

from collections.abc import Mapping, Sequence
from operator import eq
from typing import NamedTuple

from crowdclean.core.documents import TRAIN, Dataset, Split
from crowdclean.data.ids import is_id_name, read_distinct
from crowdclean.data.table import Table, as_category
from crowdclean.modalities import Modality
from crowdclean.study.origins import Fingerprint, Original, Originals

_LEAST_SAME_LABELS = 0.8  # Cleaning may correct some labels.


class _SourceFile(NamedTuple):
    """Rows of one of the study's files, and the document that each became."""

    table: Table
    originals: list[Original]


class HeldOutFinder:
    """The study's documents, among which those of gold standards are sought.

    Args:
        modality: The kind of documents.
        tables: Each split's rows, with the training rows first. A split-off test is among those.
        documents: The document in each of those rows.
        train: The documents that the study trains on.
        undivided: The whole training file, if its domains made the splits "train" and "ood".
    """

    def __init__(
        self,
        modality: Modality,
        tables: Mapping[str, Table],
        documents: Mapping[str, Split],
        train: Split,
        undivided: Table | None,
    ) -> None:
        self._modality = modality
        files = {}
        for name, split in documents.items():
            trained_on = set(train.ids) if name == TRAIN else set()
            files[name] = _SourceFile(tables[name], self._list_originals(split, trained_on))
        self._files = list(files.values())
        self._originals = Originals([each for file in self._files for each in file.originals])
        if undivided:
            self._files.insert(0, _join(undivided, [files[TRAIN], files["ood"]]))

    def find(self, table: Table, gold: Split) -> set[int]:
        """Return the positions of a gold standard's documents that were made from held-out ones."""
        pairs = _pair_by_position(gold, self._files) | _pair_by_id(table, gold, self._files)
        origins = self._originals.trace(_take_fingerprints(self._modality, gold), pairs)
        return {row for row, origin in origins.items() if origin.is_held_out}

    def _list_originals(self, split: Split, trained_on: set[str]) -> list[Original]:
        originals = []
        fingerprints = _take_fingerprints(self._modality, split)
        for name, fingerprint in zip(split.ids, fingerprints, strict=True):
            originals.append(Original(fingerprint, is_held_out=name not in trained_on))
        return originals


def trace_held_out(modality: Modality, dataset: Dataset, gold: Split) -> set[int]:
    """Return what `HeldOutFinder.find` does, by content alone, for a study without its files."""
    originals = []
    for name, split in {TRAIN: dataset.train, **dataset.held_out}.items():
        for fingerprint in _take_fingerprints(modality, split):
            originals.append(Original(fingerprint, is_held_out=name != TRAIN))
    origins = Originals(originals).trace(_take_fingerprints(modality, gold), {})
    return {row for row, origin in origins.items() if origin.is_held_out}


def _take_fingerprints(modality: Modality, split: Split) -> list[Fingerprint]:
    parts = map(modality.list_parts, split.contents)
    return list(map(Fingerprint, parts, split.labels))


def _join(whole: Table, pieces: Sequence[_SourceFile]) -> _SourceFile:
    """Return the pieces of a file as one, in the file's order."""
    by_number: dict[int, Original] = {}
    for piece in pieces:
        by_number.update(zip(piece.table.numbers, piece.originals, strict=True))
    return _SourceFile(whole, [by_number[number] for number in sorted(by_number)])


def _pair_by_position(gold: Split, files: Sequence[_SourceFile]) -> dict[int, Original]:
    """Return each row's original, if the labels show whole files of the study in a row."""
    paired: list[Original] = []
    unused = list(files)
    while len(paired) < len(gold):
        labels = gold.labels[len(paired) :]
        following = [file for file in unused if _labels_agree(labels, file.originals)]
        if not following:
            return {}
        paired += following[0].originals
        unused = [file for file in unused if file is not following[0]]
    return dict(enumerate(paired))


def _pair_by_id(table: Table, gold: Split, files: Sequence[_SourceFile]) -> dict[int, Original]:
    """Return the original of each row whose id a file has. The earlier file comes first."""
    pairs: dict[int, Original] = {}
    for file in files:
        found = _look_up_ids(table, file)
        found = {row: original for row, original in found.items() if row not in pairs}
        # Unrelated files can share ids, as when each counts from 1.
        if _labels_agree([gold.labels[row] for row in found], list(found.values())):
            pairs |= found
    return pairs


def _look_up_ids(table: Table, file: _SourceFile) -> dict[int, Original]:
    """Return the file's document for each row of the table, by the first id column of both."""
    for column in filter(is_id_name, table.columns):
        ids = read_distinct(file.table, column)
        if ids:
            originals = dict(zip(map(as_category, ids), file.originals, strict=True))
            own_ids = map(as_category, table.cells(column))
            return {row: originals[name] for row, name in enumerate(own_ids) if name in originals}
    return {}


def _labels_agree(labels: Sequence[str], originals: Sequence[Original]) -> bool:
    """Return whether the labels begin with those of all these documents, but for a few."""
    n_same = sum(map(eq, labels, (original.fingerprint.label for original in originals)))
    return len(labels) >= len(originals) and n_same >= _LEAST_SAME_LABELS * len(originals)

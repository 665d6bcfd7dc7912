"""Assembling a study's data: its splits, gold training files and word lists."""

import hashlib
import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TEST, TRAIN, Dataset, Document, Split
from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.ids import describe_ids, read_ids
from crowdclean.data.labels import describe_merges, find_classes, read_labels
from crowdclean.data.table import Table
from crowdclean.modalities import Modality, get_modality
from crowdclean.settings import Data, Settings
from crowdclean.study.files import StudyFiles
from crowdclean.study.gold_training import HeldOutFinder
from crowdclean.study.splitting import (
    find_domain_rows,
    hold_out_domains,
    list_other_rows,
    split_off_test,
)
from crowdclean.study.unlabelled import add_unlabelled


def load_dataset(settings: Settings, folder: Path, frames: Mapping[str, Any]) -> Dataset:
    """Read and check all the documents and lists that a study names.

    Args:
        settings: The study's settings.
        folder: The folder that their relative paths start from.
        frames: DataFrames to use instead of files, by the name that the settings give them.

    Raises:
        DataError: A file cannot be read, or does not fit the training data.
    """
    data = settings.data
    modality = get_modality(settings)
    files = StudyFiles(settings, folder, frames)
    sources = files.read_split_tables()
    tables = dict(sources)
    if data.domain:
        tables[TRAIN], tables["ood"] = hold_out_domains(
            tables[TRAIN], data.domain, data.ood_domains
        )
    reader = _Reader(modality, data, tables[TRAIN], find_classes(tables[TRAIN], data.label))
    documents = {name: reader.read(table) for name, table in tables.items()}

    dataset = _divide(settings, documents)
    gold_tables = files.read_gold_tables()
    modality.check_tables([*tables.values(), *gold_tables.values()], dataset.train, data)
    notes = [*reader.describe([*sources.values(), *gold_tables.values()]), *files.describe_lists()]
    notes += modality.describe_reading(tables[TRAIN], dataset.train, data)
    dataset = replace(dataset, lists=files.read_lists(), notes=tuple(dict.fromkeys(notes)))
    if data.unlabelled:
        dataset = add_unlabelled(dataset, files.find_source(data.unlabelled), settings)
    if not gold_tables:
        return dataset
    undivided = sources[TRAIN] if data.domain else None
    finder = HeldOutFinder(modality, tables, documents, dataset.train, undivided)
    return add_gold(dataset, gold_tables, data, reader.read, finder.find)


def hash_dataset(
    dataset: Dataset, get_source: Callable[[Document], Document] = lambda whole: whole
) -> dict[str, str]:
    """Return the SHA-256 of each split and list, by name.

    The documents are hashed as they were read, so saving a file in another format changes nothing.
    `get_source` is as in `Modality`.
    """
    splits = {TRAIN: dataset.train, **dataset.predicted}
    for name, split in dataset.gold_train.items():
        splits[f"gold {name}"] = split

    hashes = {}
    for name, split in splits.items():
        sources = list(map(get_source, split.contents))
        hashes[name] = _hash_json((split.ids, sources, split.labels))
    for list_name, entries in dataset.lists.items():
        hashes[f"list {list_name}"] = _hash_json(entries)
    return hashes


@dataclass(frozen=True)
class _Reader:
    """Reads any of a study's tables with the columns and the classes of its training rows."""

    modality: Modality
    data: Data
    train: Table
    classes: list[str]

    def read(self, table: Table) -> Split:
        """Return the table's documents with their ids and labels."""
        contents = self.modality.read_documents(table, self.data, self.train)
        labels = read_labels(table, self.data.label, self.classes)
        return Split(tuple(read_ids(table)), tuple(contents), tuple(labels))

    def describe(self, tables: list[Table]) -> Iterator[Note]:
        """Yield what there is to say about how these files, their ids and labels were read."""
        for table in tables:
            if not self.data.dataset:
                yield from table.notes
            yield from describe_ids(table)
            yield from describe_merges(table, self.data.label, self.classes)


def _divide(settings: Settings, documents: Mapping[str, Split]) -> Dataset:
    """Return the documents to train on and those that score the models, with "test" first."""
    data = settings.data
    modality = get_modality(settings)
    splits = dict(documents)
    if TEST not in splits:
        splits[TRAIN], splits[TEST] = split_off_test(
            splits[TRAIN], data.test_share, settings.seed, copies_together=modality.copies_are_leaks
        )

    held_out = {}
    n_leaked = {}
    for name in settings.splits:
        split = splits[name]
        # A file of its own must not repeat the test documents that were split off, either.
        train = documents[TRAIN] if name in documents else splits[TRAIN]
        leaked = set() if data.keep_leaked else modality.find_leaked(split, train)
        held_out[name] = split.take(list_other_rows(len(split), leaked))
        n_leaked[name] = len(leaked)
        if not held_out[name]:
            raise DataError(
                f"The split {name!r} has no document that is not also in the training data. "
                "Give it documents of its own, or set keep_leaked = true under [data]."
            )
    return Dataset(splits[TRAIN], held_out, n_leaked=n_leaked)


def add_gold(
    dataset: Dataset,
    tables: Mapping[str, Table],
    data: Data,
    read: Callable[[Table], Split],
    find_held_out: Callable[[Table, Split], set[int]],
) -> Dataset:
    """Return the data with each gold standard's documents, but for those that are held out."""
    gold_train = dict(dataset.gold_train)
    notes = list(dataset.notes)
    for name, whole in tables.items():
        table = _drop_held_out_domains(whole, data)
        split = read(table)
        split = split.take(list_other_rows(len(split), find_held_out(table, split)))
        _require_classes(whole, split.labels, dataset.classes)
        gold_train[name] = split

        text = f"The gold standard {name!r} trains on {write_count(len(split), 'document')}."
        if n_held_out := len(whole.rows) - len(split):
            text += f" Left out of {whole.source} for matching held-out documents: {n_held_out:,}."
        notes.append(Note(text))
    return replace(dataset, gold_train=gold_train, notes=tuple(notes))


def _drop_held_out_domains(table: Table, data: Data) -> Table:
    if not data.domain or table.find(data.domain) is None:
        return table
    held_out = find_domain_rows(table, data.domain, data.ood_domains)
    if len(held_out) == len(table.rows):
        raise DataError(
            f"{table.source}: all its rows are out of domain, and those train nothing. "
            "Give the gold standard a cleaned copy of the training documents."
        )
    return table.take(list_other_rows(len(table.rows), held_out))


def _require_classes(table: Table, labels: tuple[str, ...], classes: tuple[str, ...]) -> None:
    lacking = set(classes).difference(labels)
    if lacking:
        raise DataError(
            f"{table.source}: it has no document of the class {min(lacking)!r} that is not held "
            "out. Give the gold standard a cleaned copy of the training documents."
        )


def _hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

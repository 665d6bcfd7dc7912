"""Assembling a study's data: its splits, gold training files and word lists."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TEST, TRAIN, Dataset, Split
from crowdclean.core.errors import DataError
from crowdclean.data.documents import find_classes, read_split
from crowdclean.data.lists import read_lines
from crowdclean.data.named import load_named
from crowdclean.data.table import Table
from crowdclean.modalities import get_modality
from crowdclean.settings import Settings
from crowdclean.study.splitting import drop_leaked, hold_out_domains, split_off_test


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
    files = _StudyFiles(settings, folder, frames)
    tables = files.read_split_tables()
    classes = find_classes(tables[TRAIN], data)
    gold_tables = files.read_gold_tables()

    splits = _read_splits(settings, tables, tables[TRAIN], classes)
    if TEST not in splits:
        splits[TRAIN], splits[TEST] = split_off_test(splits[TRAIN], data.test_share, settings.seed)
    all_tables = [*tables.values(), *gold_tables.values()]
    get_modality(settings).check_tables(all_tables, splits[TRAIN], data)

    held_out = _choose_held_out(settings, splits)
    return Dataset(
        train=splits[TRAIN],
        held_out=held_out,
        gold_train=_read_splits(settings, gold_tables, tables[TRAIN], classes),
        lists=files.read_lists(),
        n_leaked={name: len(splits[name]) - len(held_out[name]) for name in held_out},
    )


def hash_dataset(dataset: Dataset) -> dict[str, str]:
    """Return the SHA-256 of each split and list, by name.

    The documents are hashed as they were read, so saving a file in another format changes nothing.
    """
    splits = {TRAIN: dataset.train, **dataset.held_out}
    for name, split in dataset.gold_train.items():
        splits[f"gold {name}"] = split

    hashes = {}
    for name, split in splits.items():
        hashes[name] = _hash_json((split.ids, split.contents, split.labels))
    for list_name, entries in dataset.lists.items():
        hashes[f"list {list_name}"] = _hash_json(entries)
    return hashes


@dataclass(frozen=True)
class _StudyFiles:
    """The files that a study's settings name, and the DataFrames that stand in for some."""

    settings: Settings
    folder: Path
    frames: Mapping[str, Any]

    def read_split_tables(self) -> dict[str, Table]:
        """Return each split's table. There is none for "test" if it has to be split off."""
        data = self.settings.data
        if data.dataset:
            tables = load_named(data.dataset)
        else:
            tables = self._read_tables({TRAIN: data.train, TEST: data.test, **data.ood_files})
        if data.domain:
            train, ood = hold_out_domains(tables[TRAIN], data.domain, data.ood_domains)
            tables |= {TRAIN: train, "ood": ood}
        return tables

    def read_gold_tables(self) -> dict[str, Table]:
        """Return the table of each gold standard that has a training file of its own."""
        return self._read_tables({gold.name: gold.train for gold in self.settings.gold})

    def read_lists(self) -> dict[str, tuple[str, ...]]:
        """Return the entries of each list of words or people, by its name in the study file."""
        names = [self.settings.simulate.relevant, self.settings.recruitment.participants]
        names += [gold.word_list for gold in self.settings.gold]
        return {name: read_lines(self._locate(name)) for name in names if name}

    def _read_tables(self, file_names: Mapping[str, str | None]) -> dict[str, Table]:
        modality = get_modality(self.settings)
        tables = {}
        for name, file_name in file_names.items():
            if not file_name:
                continue
            source = self.frames.get(file_name, self._locate(file_name))
            tables[name] = modality.read_source(source, self.settings.data)
        return tables

    def _locate(self, file_name: str) -> Path:
        return self.folder / Path(file_name).expanduser()


def _read_splits(
    settings: Settings, tables: Mapping[str, Table], train: Table, classes: list[str]
) -> dict[str, Split]:
    """Return each table's documents, with the columns and the classes of the training table."""
    modality = get_modality(settings)
    splits = {}
    for name, table in tables.items():
        contents = modality.read_documents(table, settings.data, train)
        splits[name] = read_split(table, settings.data, classes, contents)
    return splits


def _choose_held_out(settings: Settings, splits: Mapping[str, Split]) -> dict[str, Split]:
    """Return the documents that score the models, by split, with "test" first."""
    drops_leaked = get_modality(settings).copies_are_leaks and not settings.data.keep_leaked
    held_out = {}
    for name in settings.splits:
        split = splits[name]
        if drops_leaked:
            split = drop_leaked(split, splits[TRAIN])
        if not split:
            raise DataError(
                f"The split {name!r} has no document that is not also in the training data. "
                "Give it documents of its own, or set keep_leaked = true under [data]."
            )
        held_out[name] = split
    return held_out


def _hash_json(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()

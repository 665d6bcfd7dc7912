"""Assembling a study's data: its splits, gold training files and word lists."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from crowdclean.core.documents import TEST, TRAIN, Content, Dataset, Split
from crowdclean.core.errors import DataError, suggest
from crowdclean.core.seeds import derive_seed
from crowdclean.data.documents import find_classes, read_split
from crowdclean.data.formats import read_table
from crowdclean.data.lists import read_lines
from crowdclean.data.named import load_named
from crowdclean.data.table import Table, loosely
from crowdclean.modalities import get_modality
from crowdclean.settings import Data, Settings


def load_dataset(settings: Settings, folder: Path, frames: Mapping[str, Any]) -> Dataset:
    """All that the study reads. `frames` holds DataFrames that stand in for the paths of the same name."""
    data = settings.data
    modality = get_modality(settings)

    def read(path: str) -> Table:
        wanted = [*modality.list_needed_columns(data), data.label]
        source = frames[path] if path in frames else folder / Path(path).expanduser()
        return read_table(source, wanted=wanted, sheet=data.sheet)

    paths = {TRAIN: data.train, TEST: data.test, **data.ood_files}
    tables = (
        load_named(data.dataset)
        if data.dataset
        else {name: read(path) for name, path in paths.items() if path}
    )
    if data.domain:
        tables[TRAIN], tables["ood"] = _hold_out_domains(
            tables[TRAIN], data.domain, data.ood_domains
        )
    classes = find_classes(tables[TRAIN], data)

    def read_documents(table: Table) -> Split:
        return read_split(table, data, classes, modality.read_contents(table, data, tables[TRAIN]))

    gold_tables = {gold.name: read(gold.train) for gold in settings.gold if gold.train}

    splits = {name: read_documents(table) for name, table in tables.items()}
    if TEST not in splits:
        splits[TRAIN], splits[TEST] = _split_off_test(splits[TRAIN], data, settings.seed)
    modality.check_tables([*tables.values(), *gold_tables.values()], splits[TRAIN], data)
    drop = modality.copies_are_leaks and not data.keep_leaked
    held_out = {
        name: _drop_leaked(name, splits[name], splits[TRAIN], drop) for name in settings.splits
    }
    lists = [settings.simulate.relevant, settings.recruitment.participants]
    lists += [gold.keep or gold.remove for gold in settings.gold]
    return Dataset(
        train=splits[TRAIN],
        held_out=held_out,
        gold_train={name: read_documents(table) for name, table in gold_tables.items()},
        lists={path: read_lines(folder / Path(path).expanduser()) for path in lists if path},
        n_leaked={name: len(splits[name]) - len(split) for name, split in held_out.items()},
    )


def hash_dataset(dataset: Dataset) -> dict[str, str]:
    """The SHA-256 of each part as it was read, so saving a file in another format changes nothing."""
    splits = {TRAIN: dataset.train, **dataset.held_out}
    splits |= {f"gold {name}": split for name, split in dataset.gold_train.items()}
    parts: dict[str, Any] = {
        name: (split.ids, split.contents, split.labels) for name, split in splits.items()
    }
    parts |= {f"list {path}": lines for path, lines in dataset.lists.items()}
    return {
        name: hashlib.sha256(json.dumps(part).encode()).hexdigest() for name, part in parts.items()
    }


def identify(content: Content) -> bytes:
    """A key that copies of a document share, whatever their case and spacing."""
    text = content if isinstance(content, str) else json.dumps(content)
    return hashlib.sha1(b" ".join(text.lower().encode().split()), usedforsecurity=False).digest()


def _hold_out_domains(table: Table, column: str, domains: tuple[str, ...]) -> tuple[Table, Table]:
    cells = [loosely(cell) for cell in table.cells(column)]
    for domain in domains:
        if loosely(domain) not in cells:
            known = sorted(set(table.cells(column)))
            raise DataError(
                f"{table.source}: no row has {column} = {domain!r}. {suggest(domain, known)}"
            )
    held_out = set(map(loosely, domains))

    if held_out >= set(cells):
        raise DataError(
            f"{table.source}: ood_domains leaves no row to train on. Take a value out of it."
        )

    def take(outside: bool) -> Table:
        rows = [row for row, cell in enumerate(cells) if (cell in held_out) == outside]
        return Table(
            table.source,
            table.columns,
            [table.rows[r] for r in rows],
            [table.locations[r] for r in rows],
        )

    return take(False), take(True)


def _split_off_test(split: Split, data: Data, seed: int) -> tuple[Split, Split]:
    """A share of each class, chosen by content so that the order of rows does not matter."""
    test: set[int] = set()
    for label in set(split.labels):
        rows = [row for row, each in enumerate(split.labels) if each == label]
        rows.sort(key=lambda row: derive_seed(seed, identify(split.contents[row]).hex()))
        test.update(rows[: min(len(rows) - 1, max(1, round(len(rows) * data.test_share)))])
    return split.take([row for row in range(len(split)) if row not in test]), split.take(
        sorted(test)
    )


def _drop_leaked(name: str, split: Split, train: Split, drop: bool) -> Split:
    if drop:
        seen = set(map(identify, train.contents))
        split = split.take(
            [row for row, content in enumerate(split.contents) if identify(content) not in seen]
        )
    if not split:
        raise DataError(
            f"The split {name!r} has no document that is not also in the training data. "
            "Give it documents of its own, or set keep_leaked = true under [data]."
        )
    return split

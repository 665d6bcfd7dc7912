"""Adding documents and gold standards to a study whose votes are in.

A labelled set or a gold standard gets a name that ends in "added later", so every table, chart and
sentence says so. Unlabelled documents enter no test, and keep their name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from crowdclean.core.documents import Dataset, Split
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.names import mark_added_later
from crowdclean.data.ids import read_ids
from crowdclean.data.labels import read_labels
from crowdclean.data.lists import read_lines
from crowdclean.data.table import Table
from crowdclean.modalities import get_modality
from crowdclean.settings import Gold, Settings, parse_settings
from crowdclean.study.dataset import add_gold
from crowdclean.study.gold_training import trace_held_out
from crowdclean.study.loading import Study
from crowdclean.study.requirements import require_suitable
from crowdclean.study.splitting import list_other_rows, list_training_sources
from crowdclean.study.unlabelled import add_unlabelled

_GOLD_FILES = ("keep", "remove", "masks", "train")


def add_later(
    study: Study,
    ood: Mapping[str, str | Path],
    gold: Sequence[Mapping[str, Any]],
    unlabelled: str | Path | None = None,
) -> Study:
    """Return the study with further sets and gold standards.

    Args:
        study: The study as it ran.
        ood: The file or folder of each new set, by name. Paths start from the working folder.
        gold: The new gold standards, each with the keys of `[[gold]]`.
        unlabelled: The file or folder of unlabelled documents, if the study is to get some.

    Raises:
        CrowdcleanError: A name is taken, or a file does not fit the study.
    """
    values = study.settings.dump()
    for name, file in ood.items():
        if mark_added_later(name) in study.settings.splits:
            raise SettingsError(f"A set {name!r} has been added already. Choose another name.")
        values["recorded"]["added_ood"][mark_added_later(name)] = _locate(file)
    if unlabelled and study.settings.data.unlabelled:
        raise SettingsError("The study has unlabelled documents already. Replay it without others.")
    if unlabelled:
        values["data"]["unlabelled"] = _locate(unlabelled)
    values["gold"] += map(_mark_gold, gold)
    settings = parse_settings(Settings, values, source="replay")
    require_replayable(settings, study.folder)
    return Study(settings, complete_dataset(study.dataset, settings, study.folder), study.folder)


def complete_dataset(dataset: Dataset, settings: Settings, folder: Path) -> Dataset:
    """Return the data with whatever was added to the settings later, and has not been read yet."""
    for name, file in settings.recorded.added_ood.items():
        if name not in dataset.held_out:
            dataset = _add_split(dataset, name, _read_table(folder / file, settings), settings)

    if settings.data.unlabelled and dataset.unlabelled is None:
        dataset = add_unlabelled(dataset, folder / settings.data.unlabelled, settings)

    lists = dict(dataset.lists)
    tables = {}
    for gold in settings.gold:
        list_name = gold.keep or gold.remove
        if list_name and list_name not in lists:
            lists[list_name] = read_lines(folder / list_name, settings.data.encoding)
        if gold.train and gold.name not in dataset.gold_train:
            tables[gold.name] = _read_table(folder / gold.train, settings)

    modality = get_modality(settings)
    read = partial(_read_split, dataset=dataset, settings=settings)
    find = partial(trace_held_out, modality, dataset)
    extended = add_gold(dataset, tables, settings.data, read, lambda _, split: find(split))
    return modality.apply_definitions(replace(extended, lists=lists), settings, folder)


def require_replayable(settings: Settings, folder: Path) -> None:
    """Refuse settings that do not suit the study. A replay needs no researcher's explainer."""
    arms = []
    for arm in settings.arm:
        arms.append(arm.model_copy(update={"explainer": "lime"}) if arm.has_own_explainer else arm)
    require_suitable(settings.model_copy(update={"arm": tuple(arms)}), folder, "replay")


def read_labelled(file: Path, dataset: Dataset, settings: Settings) -> Split:
    """Return the documents of a further labelled file, read as the study's own were."""
    return _read_split(_read_table(file, settings), dataset=dataset, settings=settings)


def _locate(file: str | Path) -> str:
    return str(Path(file).expanduser().resolve())


def _mark_gold(given: Mapping[str, Any]) -> dict[str, Any]:
    files = {key: _locate(given[key]) for key in _GOLD_FILES if given.get(key)}
    gold = parse_settings(Gold, {**given, **files}, source="The added gold standard")
    return gold.model_dump(mode="json") | {"name": mark_added_later(gold.name)}


def _read_table(file: Path, settings: Settings) -> Table:
    """The study's columns can no longer be changed, so the file has to follow them."""
    data = settings.data
    table = get_modality(settings).read_source(file, data)
    needed = [data.text, data.label] if data.modality == "text" else [data.label]
    missing = [repr(name) for name in needed if table.find(name) is None]
    if missing:
        raise DataError(
            f"{table.source}: it has no column {' or '.join(missing)}. "
            "Rename its columns to those of the study's own data."
        )
    return table


def _read_split(table: Table, *, dataset: Dataset, settings: Settings) -> Split:
    modality = get_modality(settings)
    contents = modality.read_further_documents(table, settings.data, dataset.train)
    modality.check_tables([table], dataset.train, settings.data)
    labels = read_labels(table, settings.data.label, list(dataset.classes))
    return Split(tuple(read_ids(table)), tuple(contents), tuple(labels))


def _add_split(dataset: Dataset, name: str, table: Table, settings: Settings) -> Dataset:
    split = _read_split(table, dataset=dataset, settings=settings)
    leaked = _find_leaked(split, dataset, settings)
    kept = split.take(list_other_rows(len(split), leaked))
    if not kept:
        raise DataError(
            f"{table.source}: it has no document that is not also in the training data. "
            "Give it documents of its own."
        )
    held_out = dataset.held_out | {name: kept}
    return replace(dataset, held_out=held_out, n_leaked=dataset.n_leaked | {name: len(leaked)})


def _find_leaked(split: Split, dataset: Dataset, settings: Settings) -> set[int]:
    """Gold standards can no longer leave a document out of their training, so the set must."""
    data = settings.data
    if data.keep_leaked:
        return set()
    seen = [*list_training_sources(dataset, data), *dataset.gold_train.values()]
    leaked: set[int] = set()
    for other in seen:
        leaked |= get_modality(settings).find_leaked(split, other)
    return leaked

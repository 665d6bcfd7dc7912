"""Finding a package's data by the names of its files, and checking it against the hashes."""

import glob
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, product
from pathlib import Path

from crowdclean.core.documents import TEST, UNLABELLED, Dataset
from crowdclean.core.errors import DataError
from crowdclean.core.names import is_added_later, join_with_and
from crowdclean.modalities import get_modality
from crowdclean.report.package import settings_text
from crowdclean.report.package.contents import Package
from crowdclean.report.package.settings_text import Key, get_file_name
from crowdclean.settings import Arm, Settings
from crowdclean.study.additions import complete_dataset
from crowdclean.study.dataset import hash_dataset, load_dataset

_LEVELS = ("", "*/", "*/*/")  # The folder itself, and two levels below it.
_MOST_TRIES = 32  # Of ways to choose among files of the same names.


def find_data(package: Package, folder: Path) -> tuple[dict[str, str], Dataset]:
    """Return the path of each file that the package names, and the study's data.

    Where several files have the right name, those whose documents have the right hashes are taken.

    Raises:
        DataError: A file is missing, or its documents are not those of the study.
    """
    failures = []
    for paths in islice(_list_choices(package, folder), _MOST_TRIES):
        try:
            return paths, _read_data(package, relocate(package.started, paths), folder)
        except DataError as error:
            failures.append(error)
    raise failures[0]


def relocate(settings: Settings, paths: dict[str, str]) -> Settings:
    """Return a package's settings with these paths in place of its files' names."""

    def rewrite(key: Key, text: str) -> str:
        return paths.get(text, text) if _may_be_file(key) else text

    return Settings.model_validate(settings_text.rewrite_texts(settings.dump(), rewrite))


def _may_be_file(key: Key) -> bool:
    """Word lists are in the package, so they are not sought."""
    tests = (settings_text.names_documents, settings_text.names_encoder, settings_text.is_parameter)
    return any(test(key) for test in tests)


def _list_choices(package: Package, folder: Path) -> Iterator[dict[str, str]]:
    """Yield each way to give every name a file of its own. The nearest files come first."""
    found = {name: search(get_file_name(name), folder) for name in _list_names(package)}
    wanted = list(map(get_file_name, found))
    missing = []
    for name, files in found.items():
        if len(files) < wanted.count(get_file_name(name)):
            missing.append(repr(get_file_name(name)))
    if missing:
        raise DataError(
            f"{folder}: the study also needs {join_with_and(missing)}, which an "
            "export does not hold. Put its data there, or name their folder with --data."
        )
    for paths in product(*found.values()):
        if len(set(paths)) == len(paths):
            yield dict(zip(found, map(str, paths), strict=True))


def _list_names(package: Package) -> list[str]:
    names = []

    def collect(key: Key, text: str) -> str:
        if settings_text.names_documents(key) or (_may_be_file(key) and text in package.files):
            names.append(text)
        return text

    settings_text.rewrite_texts(package.started.dump(), collect)
    settings_text.rewrite_texts(package.settings.dump(), collect)
    return list(dict.fromkeys(names))


def search(name: str, folder: Path) -> list[Path]:
    """Return the files of this name in the folder or up to two levels below it, nearest first."""
    if name in ("", ".", ".."):
        return []
    found = []
    for level in _LEVELS:
        found += sorted(folder.glob(level + glob.escape(name)))
    if folder.name == name:
        found.append(folder)  # Pictures, if --data names their folder itself.
    return found


def _read_data(package: Package, settings: Settings, folder: Path) -> Dataset:
    own_files = [gold for gold in settings.gold if gold.train and not is_added_later(gold.name)]
    only_documents = Settings(
        name=settings.name,
        seed=settings.seed,
        data=settings.data,
        gold=tuple(own_files),
        arm=(Arm(name="any"),),
    )
    dataset = load_dataset(only_documents, folder, {})
    _require_same(dataset, package, settings)
    dataset = replace(dataset, lists=package.lists, definitions=package.definitions)
    dataset = complete_dataset(dataset, settings, folder)
    _require_same(dataset, package, settings)
    return dataset


def _require_same(dataset: Dataset, package: Package, settings: Settings) -> None:
    hashes = hash_dataset(dataset, get_modality(settings).get_source)
    differing = [name for name, found in hashes.items() if package.hashes.get(name) != found]
    if not differing:
        return
    advice = "Use the very files of the study, with their rows in the same order."
    if settings.recorded.is_of_first_release:
        advice += " Release 0.1, which began it, read some files differently."
    parts = join_with_and(_describe_part(name, settings) for name in differing)
    raise DataError(f"The data differs from the study's in {parts}. {advice}")


def _describe_part(name: str, settings: Settings) -> str:
    """Return the name of a hash with the file that it is from, such as "'ood' (ood.csv)"."""
    if name.startswith("list "):
        return repr(name)
    data = settings.data
    files = {TEST: data.test, UNLABELLED: data.unlabelled, **data.ood_files}
    files |= settings.recorded.added_ood
    files |= {f"gold {gold.name}": gold.train for gold in settings.gold}
    return f"{name!r} ({files.get(name) or data.train or data.dataset})"

"""Telling the folders of splits from the folders of classes.

If a split were taken for a class, its held-out pictures would be trained on and shown to workers.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from crowdclean.core.documents import TEST, TRAIN
from crowdclean.core.errors import DataError
from crowdclean.data.folders import holds_pictures, list_subfolders
from crowdclean.data.pictures import is_picture_file

# For each key of a study file, the words that its folder's name may have, with the best first.
# A folder such as "ood_test" goes to the first key that it fits.
_USUAL_WORDS = {
    "masks": ("masks",),
    "ood": ("ood",),
    TRAIN: ("train", "training"),
    TEST: ("test", "testing", "val", "valid", "validation"),
}


def find_splits(folder: Path) -> dict[str, Path]:
    """Return the folders for "train", "test", "ood" and "masks", as far as a folder has them.

    Without one for "train", the folder is taken to hold classes, and nothing is returned.
    """
    subfolders = sorted(list_subfolders(unwrap(folder)), key=lambda path: len(path.name))
    found: dict[str, Path] = {}
    for key, words in _USUAL_WORDS.items():
        if subfolder := _find_named(subfolders, words):
            subfolders.remove(subfolder)
            found[key] = subfolder if key == "masks" else unwrap(subfolder)
    return found if TRAIN in found else {}


def unwrap(folder: Path) -> Path:
    """Return the folder without the wrappers that unpacking an archive often leaves round it."""
    subfolders = list_subfolders(folder)
    if len(subfolders) == 1 and _holds_classes(subfolders[0]) and not subfolders[0].is_symlink():
        return unwrap(subfolders[0])
    return folder


def require_only_classes(folder: Path, paths: Sequence[Path]) -> None:
    """Raise a `DataError` if a subfolder is a split or holds masks. `paths` are its files."""
    if splits := find_splits(folder):
        raise DataError(f"{folder}: it holds several splits. Name {splits[TRAIN]} instead.")

    inner_names: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        inner_names[path.parts[0]].update(path.parts[1:-1])
    for name, inner in inner_names.items():
        if len(inner.intersection(inner_names) - {name}) > 1:
            raise DataError(
                f"{folder / name}: it lies among the classes, but holds folders that are named "
                f"like them. Move it out of {folder}."
            )


def _holds_classes(folder: Path) -> bool:
    """A class of trains has pictures of its own, and a split has only folders of them."""
    return not any(map(is_picture_file, folder.iterdir())) and holds_pictures(folder)


def _find_named(folders: Sequence[Path], words: Sequence[str]) -> Path | None:
    for word in words:
        for folder in folders:
            if word in re.findall("[a-z]+", folder.name.lower()) and _holds_classes(folder):
                return folder
    return None

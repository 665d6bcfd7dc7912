"""Reading a folder that holds a folder of text files for each class."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from crowdclean.core.encodings import TextFile, detect_encoding
from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text_file, require_size
from crowdclean.core.notes import Note
from crowdclean.data.pictures import SUFFIXES
from crowdclean.data.table import Table

FOLDER_COLUMNS = ("text", "label")

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_HIDDEN_PREFIXES = (".", "__MACOSX")


def read_folder(folder: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    """Return a row for each file: its text, its top folder as the label, and its path as the id."""
    if holds_pictures(folder):
        raise DataError(f"{folder}: it holds pictures. Add images = true under [data].")
    paths = list_class_files(folder)
    if not paths:
        raise DataError(
            f"{folder}: it holds no documents. "
            "Put each text or picture in a file, in a folder named after its class."
        )
    files = list(_read_files(folder, paths, encoding))
    rows = []
    for path, file in zip(paths, files, strict=True):
        rows.append([file.open().read(), path.parts[0], path.as_posix()])
    columns = wanted if len(wanted) == len(FOLDER_COLUMNS) else FOLDER_COLUMNS
    locations = [path.as_posix() for path in paths]
    notes = _describe_encodings(files)
    return Table(str(folder), [*columns, "id"], rows, locations, notes, is_folder=True)


def read_unlabelled_folder(folder: Path, column: str, encoding: str | None) -> Table:
    """Return a row for each file in or below a folder: its text, and its path as the id."""
    paths = list_files(folder)
    if _are_pictures(paths):
        raise DataError(f"{folder}: it holds pictures, and this study's documents are texts.")
    files = list(_read_files(folder, paths, encoding))
    locations = [path.as_posix() for path in paths]
    rows = [[file.open().read(), name] for file, name in zip(files, locations, strict=True)]
    return Table(str(folder), [column, "id"], rows, locations, _describe_encodings(files))


def _read_files(folder: Path, paths: Sequence[Path], encoding: str | None) -> Iterator[TextFile]:
    n_bytes = 0
    for _, class_paths in groupby(paths, key=lambda path: path.parent.parts[:1]):
        files = []
        for path in class_paths:
            files.append(read_text_file(folder / path, encoding))
            n_bytes += len(files[-1].content)
            require_size(folder, n_bytes)
        yield from _guess_together(files)


def _guess_together(files: Sequence[TextFile]) -> list[TextFile]:
    """Return a class's files with one guess for them all, because a short file says too little."""
    shared = detect_encoding(b"\n".join(file.content for file in files if file.is_guess))
    return [replace(file, encoding=shared) if file.is_guess and shared else file for file in files]


def _describe_encodings(files: Sequence[TextFile]) -> tuple[Note, ...]:
    """Return a note on one file of each encoding, which goes beyond ASCII if any does."""
    examples: dict[str, TextFile] = {}
    for file in sorted(files, key=lambda file: file.content.isascii()):
        examples.setdefault(file.encoding, file)
    return tuple(file.describe() for file in examples.values())


def list_files(folder: Path) -> list[Path]:
    """Return the files in and below a folder, but for hidden ones: sorted, and relative to it.

    Links are followed. One that leads nowhere is listed, so that reading it fails by name.
    """
    return [file.relative_to(folder) for file in _walk(folder, frozenset())]


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in above:  # A link that leads round in a circle.
        return
    for path in _list_visible(folder):
        if path.is_dir():
            yield from _walk(path, above | {folder.resolve()})
        elif path.is_file() or path.is_symlink():
            yield path


def _list_visible(folder: Path) -> list[Path]:
    visible = []
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(_HIDDEN_PREFIXES) and path.name.lower() not in _SYSTEM_FILES:
            visible.append(path)
    return visible


def list_subfolders(folder: Path) -> list[Path]:
    """Return the folders directly in a folder, but for hidden ones."""
    return [path for path in _list_visible(folder) if path.is_dir()]


def list_class_files(folder: Path) -> list[Path]:
    """Return those of `list_files` that lie in a subfolder."""
    return [path for path in list_files(folder) if len(path.parts) > 1]


def holds_pictures(folder: Path) -> bool:
    """Return whether most of the files in a folder's subfolders are named like pictures."""
    return folder.is_dir() and _are_pictures(list_class_files(folder))


def _are_pictures(paths: Sequence[Path]) -> bool:
    n_pictures = sum(path.suffix.lower() in SUFFIXES for path in paths)
    return 0 < len(paths) <= 2 * n_pictures

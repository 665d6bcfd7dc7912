"""Reading a folder that holds a folder of text files for each class."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

from crowdclean.core.encodings import TextFile, decode_files
from crowdclean.core.errors import DataError
from crowdclean.core.files import read_bytes, require_size
from crowdclean.core.notes import Note
from crowdclean.data.table import Table

FOLDER_COLUMNS = ("text", "label")

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_HIDDEN_PREFIXES = (".", "__MACOSX")


def read_folder(folder: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    """Return a row for each file: its text, its top folder as the label, and its path as the id."""
    paths = _list_documents(folder)
    if not paths:
        raise DataError(
            f"{folder}: it holds no documents. "
            "Put each text in a file, in a folder named after its class."
        )
    files = list(_read_files(folder, paths, encoding))
    rows = []
    for path, file in zip(paths, files, strict=True):
        rows.append([file.open().read(), path.parts[0], path.as_posix()])
    columns = wanted if len(wanted) == len(FOLDER_COLUMNS) else FOLDER_COLUMNS
    locations = [path.as_posix() for path in paths]
    return Table(str(folder), [*columns, "id"], rows, locations, _describe_encodings(files))


def _read_files(folder: Path, paths: Sequence[Path], encoding: str | None) -> Iterator[TextFile]:
    """Yield the files. Each class is decoded apart, because each may come from another source."""
    n_bytes = 0
    for _, class_paths in groupby(paths, key=lambda path: path.parts[0]):
        contents = {}
        for path in class_paths:
            content = read_bytes(folder / path)
            n_bytes += len(content)
            require_size(folder, n_bytes)
            contents[str(folder / path)] = content
        yield from decode_files(contents, encoding)


def _describe_encodings(files: Sequence[TextFile]) -> tuple[Note, ...]:
    """Return a note on one file of each encoding, which goes beyond ASCII if any does."""
    examples: dict[str, TextFile] = {}
    for file in sorted(files, key=lambda file: file.content.isascii()):
        examples.setdefault(file.encoding, file)
    return tuple(file.describe() for file in examples.values())


def _list_documents(folder: Path) -> list[Path]:
    """Return the files in the folder's subfolders, sorted, and relative to the folder."""
    files = []
    for path in sorted(folder.glob("*/**/*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(_HIDDEN_PREFIXES) for part in relative.parts)
        if path.is_file() and not is_hidden and path.name.lower() not in _SYSTEM_FILES:
            files.append(relative)
    return files

"""Reading folders of pictures."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from crowdclean.core.documents import Document
from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note, write_count
from crowdclean.data.documents import tidy
from crowdclean.data.folders import list_files, list_subfolders
from crowdclean.data.pictures import inspect_picture, is_picture_file, store_picture
from crowdclean.data.table import Table
from crowdclean.modalities.image.document import FILE_HASH, PICTURE
from crowdclean.modalities.image.layout import require_only_classes

MAX_PICTURES = 50_000  # In one split.

_FILE = "file"
_N_THREADS = 4

# Files that often lie beside pictures. Any other file must be one, so that none is lost unseen.
_COMPANIONS = (".aae", ".csv", ".json", ".md", ".txt", ".xml", ".xmp")


def list_pictures(source: Any, label_column: str) -> Table:
    """Return a row for each picture: its file, its top folder as the label, and its path as the id.

    Only the files' headers are read, so a wrong file among thousands is refused within seconds.
    """
    _require_folder(source, "a folder that holds a folder of pictures for each class")
    files = list_files(source)
    paths = _drop_companions([path for path in files if len(path.parts) > 1])
    require_only_classes(source, paths)
    _require_pictures(source, paths, "Put each in a folder that is named after its class.")
    rows = [[str(source / path), path.parts[0], path.as_posix()] for path in paths]
    notes = tuple(_describe_left_out(source, files, paths))
    locations = [path.as_posix() for path in paths]
    return Table(str(source), [_FILE, label_column, "id"], rows, locations, notes, is_folder=True)


def _describe_left_out(folder: Path, files: Sequence[Path], used: Sequence[Path]) -> Iterator[Note]:
    loose = [path for path in files if len(path.parts) == 1]
    if n_others := len(files) - len(loose) - len(used):
        yield Note(f"{folder}: left out as no pictures: {write_count(n_others, 'file')}.")
    if n_loose := sum(is_picture_file(folder / path) for path in loose):
        pictures = write_count(n_loose, "picture")
        yield Note(f"{folder}: left out for lying in no class's folder: {pictures}.", is_guess=True)
    classes = {path.parts[0] for path in used}
    for subfolder in list_subfolders(folder):
        if subfolder.name not in classes:
            yield Note(f"{subfolder}: left out, because it holds no pictures.", is_guess=True)


def read_pictures(table: Table) -> list[Document]:
    """Return the document for each row of `list_pictures`."""
    return _read_files(table, _read_with_hash)


def read_unlabelled_pictures(given: str) -> tuple[list[str], list[Document]]:
    """Return the name and the stored form of one picture, or of each in a folder."""
    source = Path(given)
    if not source.is_dir():
        return [tidy(source.name)], [store_picture(source)]
    table = list_unlabelled_pictures(source)
    return list(map(tidy, table.cells("id"))), _read_files(table, store_picture)


def list_unlabelled_pictures(source: Any) -> Table:
    """Return a row for each picture in or below a folder: its file, and its path as the id."""
    _require_folder(source, "a folder of pictures")
    paths = _drop_companions(list_files(source))
    _require_pictures(source, paths, "Name a folder with some.")
    rows = [[str(source / path), path.as_posix()] for path in paths]
    return Table(str(source), [_FILE, "id"], rows, [row[-1] for row in rows])


def _require_folder(source: Any, wanted: str) -> None:
    if not isinstance(source, Path) or not source.is_dir():
        name = source if isinstance(source, Path) else "A DataFrame"
        raise DataError(f"{name} is no folder. With images = true, name {wanted}.")


def _drop_companions(paths: Sequence[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() not in _COMPANIONS]


def _require_pictures(folder: Path, paths: Sequence[Path], way_out: str) -> None:
    if not paths:
        raise DataError(f"{folder}: it holds no pictures. {way_out}")
    if len(paths) > MAX_PICTURES:
        raise DataError(
            f"{folder}: it has more than {MAX_PICTURES:,} pictures, the limit. Use a sample of it."
        )
    for path in paths:
        inspect_picture(folder / path)


def _read_files(table: Table, read: Callable[[Path], Document]) -> list[Document]:
    with ThreadPoolExecutor(_N_THREADS) as pool:
        return list(pool.map(read, map(Path, table.cells(_FILE))))


def _read_with_hash(file: Path) -> Document:
    picture = store_picture(file)
    return {PICTURE: picture, FILE_HASH: hashlib.sha256(file.read_bytes()).hexdigest()}

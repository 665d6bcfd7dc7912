"""Choosing the reader for a source of documents, and the readers for Parquet files and folders."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_bytes, read_text, require_size
from crowdclean.data.delimited import read_delimited
from crowdclean.data.json_records import read_json_records
from crowdclean.data.table import Table, from_frame, from_records, number_items
from crowdclean.data.workbooks import read_workbook

FOLDER_COLUMNS = ("text", "label")

_SYSTEM_FILES = ("thumbs.db", "desktop.ini")
_HIDDEN_PREFIXES = (".", "__MACOSX")


def read_table(source: Any, *, wanted: Sequence[str] = (), sheet: str | None = None) -> Table:
    """Return the cells of a file, a folder or a DataFrame, as strings.

    Args:
        source: A DataFrame, or the `Path` of a file or folder. A file's format is told by its
            suffix, which `.gz` may follow. A folder holds a folder of text files for each class.
        wanted: Column names that help to find the header. If there are two, a folder's text and
            label columns get these names.
        sheet: The sheet to read from a workbook. By default it is the one with the wanted columns.

    Raises:
        DataError: The source is missing, empty, malformed, too large or of an unknown format.
    """
    if not isinstance(source, Path):
        return from_frame("the DataFrame", source)
    if source.is_dir():
        return _read_folder(source, wanted)
    unpacked_name = source.name.lower().removesuffix(".gz")
    match Path(unpacked_name).suffix:
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return read_delimited(source, wanted)
        case ".jsonl" | ".ndjson" | ".json":
            return from_records(str(source), read_json_records(source))
        case ".xlsx" | ".xlsm" | ".xls" | ".xlsb" | ".ods":
            return read_workbook(source, wanted, sheet)
        case ".parquet":
            return from_records(str(source), number_items("row", _read_parquet(source)))
    if not source.exists():
        raise DataError(f"{source}: there is no such file or folder. Check the path.")
    raise DataError(
        f"{source}: its format is not known. "
        "Save it as .csv, .tsv, .xlsx, .json, .jsonl or .parquet."
    )


def _read_parquet(path: Path) -> Iterator[dict[str, Any]]:
    """Yield records in small batches, so that a file that unpacks to too much is caught early."""
    import pyarrow
    import pyarrow.parquet

    n_bytes = 0
    try:
        file = pyarrow.parquet.ParquetFile(io.BytesIO(read_bytes(path)))
        for batch in file.iter_batches(batch_size=256):
            n_bytes += batch.nbytes
            require_size(path, n_bytes)
            yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(
            f"{path}: it is not a Parquet file that can be read ({error}). Save it again."
        ) from None


def _read_folder(folder: Path, wanted: Sequence[str]) -> Table:
    """Return a row for each file: its text, its top folder as the label, and its path as the id."""
    files = _list_documents(folder)
    if not files:
        raise DataError(
            f"{folder}: it holds no documents. "
            "Put each text in a file, in a folder named after its class."
        )
    rows = []
    n_characters = 0
    for file in files:
        text = read_text(folder / file)
        n_characters += len(text)
        require_size(folder, n_characters)
        rows.append([text, file.parts[0], file.as_posix()])
    columns = wanted if len(wanted) == len(FOLDER_COLUMNS) else FOLDER_COLUMNS
    locations = [file.as_posix() for file in files]
    return Table(str(folder), [*columns, "id"], rows, locations)


def _list_documents(folder: Path) -> list[Path]:
    """Return the files in the folder's subfolders, sorted, and relative to the folder."""
    files = []
    for path in sorted(folder.glob("*/**/*")):
        relative = path.relative_to(folder)
        is_hidden = any(part.startswith(_HIDDEN_PREFIXES) for part in relative.parts)
        if path.is_file() and not is_hidden and path.name.lower() not in _SYSTEM_FILES:
            files.append(relative)
    return files

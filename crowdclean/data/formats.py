"""Choosing the reader for a source of documents, and the reader for Parquet files."""

import io
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_bytes, require_size
from crowdclean.data.delimited import read_delimited
from crowdclean.data.feedback import unescape_feedback
from crowdclean.data.folders import read_folder
from crowdclean.data.json_records import read_json
from crowdclean.data.records import from_frame, from_records, number_items
from crowdclean.data.repeated_headers import drop_repeated_headers
from crowdclean.data.table import Table, require_rows
from crowdclean.data.workbooks import read_workbook


def read_table(
    source: Any,
    *,
    wanted: Sequence[str] = (),
    sheet: str | None = None,
    encoding: str | None = None,
) -> Table:
    """Return the cells of a file, a folder or a DataFrame, as strings.

    Args:
        source: A DataFrame, or the `Path` of a file or folder. A file's format is told by its
            suffix, which `.gz` may follow. A folder holds a folder of text files for each class.
        wanted: Column names that help to find the header. If there are two, a folder's text and
            label columns get these names.
        sheet: The sheet to read from a workbook. By default it is the one with the wanted columns.
        encoding: The encoding of text that is not Unicode. By default it is detected.

    Raises:
        DataError: The source is missing, empty, malformed, too large or of an unknown format.
    """
    if not isinstance(source, Path):
        return drop_repeated_headers(from_frame("the DataFrame", source), wanted)
    if source.is_dir():
        return read_folder(source, wanted, encoding)
    return drop_repeated_headers(_read_file(source, wanted, sheet, encoding), wanted)


def _read_file(
    source: Path, wanted: Sequence[str], sheet: str | None, encoding: str | None
) -> Table:
    unpacked_name = source.name.lower().removesuffix(".gz")
    match Path(unpacked_name).suffix:
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return unescape_feedback(read_delimited(source, wanted, encoding))
        case ".jsonl" | ".ndjson" | ".json":
            return read_json(source, wanted, encoding)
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
        require_rows(path, file.metadata.num_rows)
        for batch in file.iter_batches(batch_size=256):
            n_bytes += batch.nbytes
            require_size(path, n_bytes)
            yield from batch.to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(
            f"{path}: it is not a Parquet file that can be read ({error}). Save it again."
        ) from None

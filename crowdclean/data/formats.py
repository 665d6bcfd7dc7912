"""One reader for each file format. None of them guesses numbers or missing values."""

import csv
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from crowdclean.core.errors import DataError, suggest
from crowdclean.core.files import MAX_BYTES, read_bytes, read_text, require_size
from crowdclean.data.table import (
    Table,
    find_header,
    from_frame,
    from_grid,
    from_records,
    loosely,
    write_cell,
)

FOLDER_COLUMNS = ("text", "label")


def read_table(source: Any, *, wanted: Sequence[str] = (), sheet: str | None = None) -> Table:
    """The cells of a file, a folder of class folders or a DataFrame.

    Args:
        wanted: Column names that help to find the header. A folder's text and label get these names.
    """
    if not isinstance(source, Path):
        return from_frame("the DataFrame", source)
    if source.is_dir():
        return _read_folder(source, wanted if len(wanted) == 2 else FOLDER_COLUMNS)
    match Path(source.name.lower().removesuffix(".gz")).suffix:
        case ".csv" | ".tsv" | ".tab" | ".txt":
            return _read_delimited(source, wanted)
        case ".jsonl" | ".ndjson" | ".json":
            return from_records(str(source), _read_json(source))
        case ".xlsx" | ".xlsm" | ".xls" | ".xlsb" | ".ods":
            return _read_workbook(source, wanted, sheet)
        case ".parquet":
            return from_records(str(source), _read_parquet(source))
    if not source.exists():
        raise DataError(f"{source}: there is no such file or folder. Check the path.")
    raise DataError(
        f"{source}: its format is not known. Save it as .csv, .tsv, .xlsx, .json, .jsonl or .parquet."
    )


def _read_delimited(path: Path, wanted: Sequence[str]) -> Table:
    text = read_text(path)
    csv.field_size_limit(MAX_BYTES)
    delimiter = max(",\t;|", key=lambda each: _rate_delimiter(text[:1_000_000], each, wanted))
    try:
        return from_grid(str(path), _split_rows(path, text, delimiter, quoted=True), wanted)
    except DataError:
        if delimiter != "\t":
            raise
    # Tab-separated files come in two kinds, and in the other a quote is an ordinary character.
    return from_grid(str(path), _split_rows(path, text, delimiter, quoted=False), wanted)


def _rate_delimiter(sample: str, delimiter: str, wanted: Sequence[str]) -> tuple[bool, float]:
    """Whether it gives a header with the wanted names, and how many rows are as wide as that header."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    grid = list(islice((row for row in rows if any(row)), 50)) or [[]]
    header = grid[start := find_header(grid, wanted)]
    has_names = bool(wanted) and {loosely(name) for name in wanted} <= {
        loosely(cell) for cell in header
    }
    return has_names, sum(len(row) == len(header) > 1 for row in grid[start:]) / len(grid)


def _split_rows(
    path: Path, text: str, delimiter: str, *, quoted: bool
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for row in reader:
            yield f"line {line}", row
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f'{path}, line {line}: a quote is out of place ({error}). Close it, and write quotes inside a text as "".'
        ) from None


def _read_json(path: Path) -> Iterator[tuple[str, Any]]:
    """Records from JSON Lines, a JSON list, or an object that holds one list."""
    text, position, line = read_text(path), 0, 1
    decoder = json.JSONDecoder(strict=False)
    while True:
        start = json.decoder.WHITESPACE.match(text, position).end()  # type: ignore[attr-defined]
        if start == len(text):
            return
        line += text.count("\n", position, start)
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise DataError(
                f"{path}, line {error.lineno}: it is not valid JSON ({error.msg}). Correct it."
            ) from None
        except (RecursionError, ValueError):
            raise DataError(
                f"{path}, line {line}: a value is too large or too deeply nested. Flatten it."
            ) from None
        if position == 0 and isinstance(value, dict) and not text[end:].strip():
            lists = [
                each
                for each in value.values()
                if isinstance(each, list) and each and isinstance(each[0], dict)
            ]
            value = lists[0] if len(lists) == 1 else value
        if isinstance(value, list):
            yield from ((f"record {number}", record) for number, record in enumerate(value, 1))
        else:
            yield f"line {line}", value
        line += text.count("\n", start, end)
        position = end


def _read_workbook(path: Path, wanted: Sequence[str], sheet: str | None) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, CellError

    content = io.BytesIO(read_bytes(path))
    try:
        if zipfile.is_zipfile(content):
            require_size(
                path, sum(member.file_size for member in zipfile.ZipFile(content).infolist())
            )
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        if sheet is not None and sheet not in book.sheet_names:
            raise DataError(
                f"{path}: there is no sheet {sheet!r}. {suggest(sheet, book.sheet_names)}"
            )
        grids = {}
        for name in [sheet] if sheet else book.sheet_names:
            rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                False, preserve_errors=True
            )
            grids[name] = [
                [c.value if isinstance(c, CellError) else write_cell(c) for c in row]
                for row in rows
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise DataError(
            f"{path}: it is not a workbook that can be read ({error}). Save it again as .xlsx."
        ) from None
    names = {loosely(name) for name in wanted}
    filled = [
        name for name, grid in grids.items() if any(sum(map(bool, row)) > 1 for row in grid[:50])
    ]
    fitting = [
        name for name in filled if any(names <= set(map(loosely, row)) for row in grids[name][:50])
    ]
    if len(fitting) > 1:
        raise DataError(
            f"{path}: the sheets {fitting} could each hold the documents. Name one as sheet under [data]."
        )
    grid = grids[(fitting or filled or list(grids))[0]]
    return from_grid(
        str(path), ((f"row {number}", row) for number, row in enumerate(grid, 1)), wanted
    )


def _read_parquet(path: Path) -> Iterator[tuple[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    n_rows = n_bytes = 0
    try:
        for batch in pyarrow.parquet.ParquetFile(io.BytesIO(read_bytes(path))).iter_batches(256):
            require_size(path, n_bytes := n_bytes + batch.nbytes)
            yield from (
                (f"row {n}", record) for n, record in enumerate(batch.to_pylist(), n_rows + 1)
            )
            n_rows += len(batch)
    except (pyarrow.ArrowException, OSError) as error:
        raise DataError(
            f"{path}: it is not a Parquet file that can be read ({error}). Save it again."
        ) from None


def _read_folder(folder: Path, columns: Sequence[str]) -> Table:
    files = [
        path.relative_to(folder)
        for path in sorted(folder.glob("*/**/*"))
        if path.is_file()
        and path.name.lower() not in ("thumbs.db", "desktop.ini")
        and not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise DataError(
            f"{folder}: it holds no documents. Put each text in a file, in a folder named after its class."
        )
    rows, n_read = [], 0
    for file in files:
        rows.append([text := read_text(folder / file), file.parts[0], file.as_posix()])
        require_size(folder, n_read := n_read + len(text))
    return Table(str(folder), [*columns, "id"], rows, [file.as_posix() for file in files])

"""Reading records from JSON and JSON Lines."""

import json
import re
from collections.abc import Generator, Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text_file
from crowdclean.data.limits import require_few_records
from crowdclean.data.records import from_records, number_items
from crowdclean.data.table import Table

# What may stand between values: space, a Markdown fence, or the byte order mark of a joined file.
_FILLER = re.compile(r"(?:[ \t\n\r\ufeff]+|(?:```|~~~)\w*)*+")
_DECODER = json.JSONDecoder(strict=False)  # It allows raw tabs and line breaks inside strings.


def read_json(path: Path, wanted: Sequence[str], encoding: str | None) -> Table:
    """Return the table in JSON Lines, a list of records, or one object that holds such a list."""
    require_few_records(path)
    file = read_text_file(path, encoding)
    records = _read_records(path, file.open().read())
    return from_records(str(path), records, wanted).add_note(file.describe())


def _read_records(path: Path, text: str) -> Iterator[tuple[str, Any]]:
    """Yield each record with its location, such as "line 3" or "record 3"."""
    first = start = _skip_filler(text, 0)
    line = 1 + text.count("\n", 0, start)
    while start < len(text):
        if text[start] == "[":
            end = yield from _read_list(path, text, start)
        else:
            value, end = _decode(path, text, start)
            is_whole_file = start == first and _skip_filler(text, end) == len(text)
            if is_whole_file and (records := _unwrap(value)):
                yield from number_items("record", records)
            else:
                yield f"line {line}", value
        following = _skip_filler(text, end)
        line += text.count("\n", start, following)
        start = following


def _read_list(path: Path, text: str, start: int) -> Generator[tuple[str, Any], None, int]:
    """Yield a list's items, and return where it ends. A list that is too long is not built."""
    position = _skip_filler(text, start + 1)
    numbers = count(1)
    while not text.startswith("]", position):
        value, end = _decode(path, text, position)
        yield f"record {next(numbers)}", value
        position = _skip_filler(text, end)
        if text.startswith(",", position):
            position = _skip_filler(text, position + 1)
    return position + 1


def _skip_filler(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _decode(path: Path, text: str, start: int) -> tuple[Any, int]:
    """Return the value that begins at `start`, and the position at which it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{path}, line {error.lineno}: it is not valid JSON ({error.msg}). Correct it."
        ) from None
    except (RecursionError, ValueError):
        line = 1 + text.count("\n", 0, start)
        raise DataError(
            f"{path}, line {line}: a value is too large or too deeply nested. Flatten it."
        ) from None


def _unwrap(wrapper: object) -> Any:
    """Return an object's list of records if it has exactly one, or else None."""
    if not isinstance(wrapper, dict):
        return None
    lists = [value for value in wrapper.values() if _is_list_of_records(value)]
    return lists[0] if len(lists) == 1 else None


def _is_list_of_records(value: object) -> bool:
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict)

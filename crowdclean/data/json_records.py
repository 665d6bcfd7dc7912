"""Reading records from JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text
from crowdclean.data.table import number_items

_NOT_WHITESPACE = re.compile(r"[^ \t\n\r]")
_DECODER = json.JSONDecoder(strict=False)  # It allows raw tabs and line breaks inside strings.


def read_json_records(path: Path) -> Iterator[tuple[str, Any]]:
    """Yield each record with its location, such as "line 3" or "record 3".

    The file may hold JSON Lines, a list of records, or one object that holds a list of records.
    """
    text = read_text(path)
    position = 0
    line = 1
    while next_character := _NOT_WHITESPACE.search(text, position):
        start = next_character.start()
        line += text.count("\n", position, start)
        value, end = _decode(path, text, start, line)
        is_whole_file = position == 0 and not text[end:].strip()
        if is_whole_file and isinstance(value, dict):
            value = _unwrap(value)
        if isinstance(value, list):
            yield from number_items("record", value)
        else:
            yield f"line {line}", value
        line += text.count("\n", start, end)
        position = end


def _decode(path: Path, text: str, start: int, line: int) -> tuple[Any, int]:
    """Return the value that begins at `start`, and the position at which it ends."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError as error:
        raise DataError(
            f"{path}, line {error.lineno}: it is not valid JSON ({error.msg}). Correct it."
        ) from None
    except (RecursionError, ValueError):
        raise DataError(
            f"{path}, line {line}: a value is too large or too deeply nested. Flatten it."
        ) from None


def _unwrap(wrapper: dict[str, Any]) -> Any:
    """Return the object's list of records if it has exactly one, or else the object itself."""
    lists = [value for value in wrapper.values() if _is_list_of_records(value)]
    if len(lists) == 1:
        return lists[0]
    return wrapper


def _is_list_of_records(value: object) -> bool:
    return isinstance(value, list) and len(value) > 0 and isinstance(value[0], dict)

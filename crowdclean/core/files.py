"""Reading a user's file as bytes or text, within the size limit."""

import gzip
import math
import zlib
from pathlib import Path
from typing import Any

import charset_normalizer

from crowdclean.core.errors import DataError

MAX_BYTES = 512 * 2**20
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]  # The first two only with a byte order mark.


def require_size(source: object, n_bytes: int) -> None:
    """Refuse input past the limit, which counts bytes after decompression."""
    if n_bytes > MAX_BYTES:
        raise DataError(
            f"{source}: it holds more than {MAX_BYTES // 2**20} MB, the limit. Use a sample of it."
        )


def read_bytes(path: Path) -> bytes:
    """The file's content, decompressed if its name ends in `.gz`."""
    try:
        require_size(path, path.stat().st_size)
        if path.suffix.lower() != ".gz":
            return path.read_bytes()
        content = bytearray()
        with gzip.open(path) as file:
            while chunk := file.read(2**22):
                content += chunk
                require_size(path, len(content))
        return bytes(content)
    except FileNotFoundError:
        raise DataError(f"{path}: there is no such file. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(
            f"{path}: it cannot be read ({error}). Check the file, or save it again."
        ) from None


def read_text(path: Path) -> str:
    """The file's text, in the first of `_ENCODINGS` that fits. The library's own ranking can prefer mojibake."""
    options: dict[str, Any] = {
        "cp_isolation": _ENCODINGS,
        "threshold": math.inf,
        "preemptive_behaviour": False,
    }
    fitting = charset_normalizer.from_bytes(read_bytes(path), **options)
    text = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if text is None or (
        text.encoding == "cp1252" and text.chaos > 0.2
    ):  # Nearly any bytes are valid Windows-1252.
        raise DataError(
            f"{path}: its encoding is not one that can be recognised. Save it as UTF-8."
        )
    return str(text)

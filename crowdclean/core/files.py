"""Reading a user's file as bytes or text, within the size limit."""

import gzip
import math
import zlib
from pathlib import Path

import charset_normalizer

from crowdclean.core.errors import DataError

_MEGABYTE = 2**20
MAX_BYTES = 512 * _MEGABYTE

# In order of preference. The first two are recognised only by a byte order mark.
_ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252"]
_MOST_CHAOS = 0.2  # charset-normalizer's measure of how garbled a text looks.


def require_size(source: object, n_bytes: int) -> None:
    """Raise a `DataError` that names the source if it has more than `MAX_BYTES`.

    The limit counts bytes after decompression.
    """
    if n_bytes > MAX_BYTES:
        raise DataError(
            f"{source}: it holds more than {MAX_BYTES // _MEGABYTE} MB, the limit. "
            "Use a sample of it."
        )


def read_bytes(path: Path) -> bytes:
    """Return the file's content, decompressed if its name ends in `.gz`.

    Raises:
        DataError: The file is missing, unreadable or too large.
    """
    try:
        require_size(path, path.stat().st_size)
        if path.suffix.lower() == ".gz":
            return _decompress(path)
        return path.read_bytes()
    except FileNotFoundError:
        raise DataError(f"{path}: there is no such file. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(
            f"{path}: it cannot be read ({error}). Check the file, or save it again."
        ) from None


def read_text(path: Path) -> str:
    """Return the text of a file in UTF-32, UTF-16, UTF-8 or Windows-1252: the first that fits.

    Raises:
        DataError: The file cannot be read, or seems to be in another encoding.
    """
    readings = charset_normalizer.from_bytes(
        read_bytes(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    # The library's own ranking can prefer a garbled reading to valid UTF-8.
    best = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    # Nearly any bytes are valid Windows-1252, so that reading must also look like text.
    if best is None or (best.encoding == "cp1252" and best.chaos > _MOST_CHAOS):
        raise DataError(
            f"{path}: its encoding is not one that can be recognised. Save it as UTF-8."
        )
    return str(best)


def _decompress(path: Path) -> bytes:
    """Read in chunks, so that a small file that unpacks to a huge one is refused in time."""
    content = bytearray()
    with gzip.open(path) as file:
        while chunk := file.read(4 * _MEGABYTE):
            content += chunk
            require_size(path, len(content))
    return bytes(content)

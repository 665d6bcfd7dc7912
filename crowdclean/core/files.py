"""Reading a user's file as bytes or text, within the size limit."""

import gzip
import io
import zlib
from collections.abc import Iterator
from pathlib import Path

from crowdclean.core.encodings import TextFile, decode
from crowdclean.core.errors import DataError

_MEGABYTE = 2**20
MAX_BYTES = 512 * _MEGABYTE


def require_size(source: object, n_bytes: int) -> None:
    """Raise a `DataError` that names the source if it has more than `MAX_BYTES`.

    The limit counts bytes after decompression.
    """
    if n_bytes > MAX_BYTES:
        raise DataError(
            f"{source}: it holds more than {MAX_BYTES // _MEGABYTE} MB, the limit. "
            "Use a sample of it."
        )


def read_chunks(path: Path) -> Iterator[bytes]:
    """Yield the file's content piece by piece, decompressed if its name ends in `.gz`.

    Raises:
        DataError: The file is missing, unreadable or too large.
    """
    open_file = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        require_size(path, path.stat().st_size)
        with open_file(path, "rb") as file:
            while chunk := file.read(_MEGABYTE):
                require_size(path, file.tell())
                yield chunk
    except FileNotFoundError:
        raise DataError(f"{path}: there is no such file. Check the path.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(
            f"{path}: it cannot be read ({error}). Check the file, or save it again."
        ) from None


def read_bytes(path: Path) -> bytes:
    """Return all that `read_chunks` yields."""
    content = io.BytesIO()
    content.writelines(read_chunks(path))
    return content.getvalue()


def read_text_file(path: Path, encoding: str | None = None) -> TextFile:
    """Return a file with its encoding: Unicode if it plainly is, or else the given or likeliest.

    Raises:
        DataError: The file cannot be read, or is not text.
    """
    return decode(str(path), read_bytes(path), encoding)


def read_text(path: Path, encoding: str | None = None) -> str:
    """Return the text of the file that `read_text_file` gives."""
    return read_text_file(path, encoding).open().read()

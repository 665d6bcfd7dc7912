"""Reading a user's file as bytes or text, within the size limit."""

import gzip
import zlib
from pathlib import Path

import charset_normalizer

from crowdclean.errors import DataError

MAX_BYTES = 512 * 2**20


def require_size(place: object, n_bytes: int) -> None:
    """Refuse input past the limit, which counts bytes after decompression."""
    if n_bytes > MAX_BYTES:
        raise DataError(f"{place}: it holds more than {MAX_BYTES // 2**20} MB, the limit. Use a sample of it.")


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
        raise DataError(f"{path}: it cannot be read ({error}). Check the file, or save it again.") from None


def read_text(path: Path) -> str:
    """The file's text, from UTF-8, UTF-16 or UTF-32 with a mark, or Windows-1252."""
    encodings = ["utf_8", "utf_16", "utf_32", "cp1252"]
    text = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=encodings, preemptive_behaviour=False).best()
    if text is None:
        raise DataError(f"{path}: its encoding is not one that can be recognised. Save it as UTF-8.")
    return str(text)

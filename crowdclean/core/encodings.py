"""Turning a file's bytes into text."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import chardet

from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note

# With those of DOS and mainframes on offer too, a short list in Windows-1252 is misread.
_ENCODINGS_IN_USE = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_N_SAMPLES = 200
_SAMPLE_LENGTH = 70


@dataclass(frozen=True)
class TextFile:
    """A file's bytes, and the encoding in which they are valid.

    Attributes:
        source: What messages call the file.
        content: Its bytes.
        encoding: The encoding's name, for Python and for readers.
        is_guess: Whether the encoding was told only by how likely the letters are.
    """

    source: str
    content: bytes
    encoding: str
    is_guess: bool = False

    def __post_init__(self) -> None:
        try:
            self.content.decode(self.encoding)
        except UnicodeDecodeError as error:
            before = self.content[: error.start].decode(self.encoding, errors="replace")
            line = before.count("\n") + 1
            raise DataError(
                f"{self.source}, line {line}: the bytes after {before[-20:]!r} are not "
                f"{self.encoding}. Retype that place, or save the whole file as UTF-8."
            ) from None

    def open(self) -> io.TextIOWrapper:
        """Return the text as a stream, without a byte order mark. Line ends stay as they are."""
        return io.TextIOWrapper(io.BytesIO(self.content), self.encoding, newline="")

    def show_reading(self) -> str:
        """Return the encoding, with a line by which a reader can tell whether it is right."""
        first_line = (1, self.open().readline(_SAMPLE_LENGTH).strip())
        samples = islice(self._list_samples(), _N_SAMPLES)
        line, sample = max(samples, key=_count_telling_characters, default=first_line)
        name = self.encoding.removesuffix("-SIG")  # Python's name for UTF-8 with a mark.
        return f"{self.source} is read as {name}. Line {line} has {sample!r}."

    def describe(self) -> Note:
        """Return `show_reading` as a note, with the way out of a wrong guess."""
        text = self.show_reading()
        if self.is_guess:
            text += " If that is garbled, name the file's encoding as encoding under [data]."
        return Note(text, self.is_guess)

    def _list_samples(self) -> Iterator[tuple[int, str]]:
        """Yield the number of each line that goes beyond ASCII, and the piece where it does."""
        for number, line in enumerate(self.open(), 1):
            if found := _BEYOND_ASCII.search(line):
                start = max(0, found.start() - _SAMPLE_LENGTH // 2)
                yield number, line[start : start + _SAMPLE_LENGTH].strip()


def decode(source: str, content: bytes, encoding: str | None = None) -> TextFile:
    """Return a file as text.

    Args:
        source: What messages call the file.
        content: Its bytes.
        encoding: Its encoding unless it is Unicode. By default it is detected.

    Raises:
        DataError: The file is not text, or is not valid in the given encoding.
    """
    if encoding and content.isascii():
        return TextFile(source, content, encoding)
    detected = detect_encoding(content)
    if detected and detected.lower().startswith("utf"):
        return TextFile(source, content, detected.upper())
    if encoding:
        return TextFile(source, content, encoding)
    if detected is None:
        raise DataError(
            f"{source}: it does not look like text in any usual encoding. "
            "Save it as UTF-8, or set encoding under [data]."
        )
    return TextFile(source, content, detected, is_guess=True)


def detect_encoding(content: bytes) -> str | None:
    """Return the likeliest encoding of a whole file, or None if it is not text."""
    # ASCII lines fit every encoding, and would drown out a few Russian ones among them.
    telling = b"".join(line for line in io.BytesIO(content) if not line.isascii())
    found = chardet.detect(
        telling, max_bytes=len(content) or 1, encoding_era=_ENCODINGS_IN_USE, prefer_superset=True
    )
    return found["encoding"]


def _count_telling_characters(sample: tuple[int, str]) -> int:
    return len(set(_BEYOND_ASCII.findall(sample[1])))

"""Turning a file's bytes into text."""

import codecs
import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import chardet

from crowdclean.core.errors import DataError
from crowdclean.core.notes import Note

UTF_8 = "UTF-8"

# The mark of UTF-32 begins with that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: UTF_8,
}
# What today's programs save. With rarer ones on offer, a short list in Windows-1252 is misread.
_LEGACY_ENCODINGS = (
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "koi8-u", "cp866", "mac-roman", "cp874"),
    *("gb18030", "big5", "cp932", "euc-jp", "cp949"),
)
_MOST_EVIDENCE_LINES = 2000
_FEWEST_TELLING_BYTES = 3
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_LETTER_BEYOND_ASCII = re.compile(r"[^\W\d\x00-\x7f]")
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
        codec = "utf-8-sig" if self.encoding == UTF_8 else self.encoding
        return io.TextIOWrapper(io.BytesIO(self.content), codec, newline="")

    def show_reading(self) -> str:
        """Return the encoding, with a line by which a reader can tell whether it is right."""
        line, sample = self._find_sample()
        return f"{self.source} is read as {self.encoding}. Line {line} has {sample!r}."

    def describe(self) -> Note:
        """Return `show_reading` as a note, with the way out of a wrong guess."""
        text = self.show_reading()
        if self.is_guess:
            text += " If that is garbled, save the file as UTF-8 or set encoding under [data]."
        return Note(text, self.is_guess)

    def _find_sample(self) -> tuple[int, str]:
        """Return a line's number and a piece of it, with many of the letters that ASCII lacks."""
        samples = [(1, self.open().readline(_SAMPLE_LENGTH).strip())]
        if not self.content.isascii():
            lines = (each for each in enumerate(self.open(), 1) if not each[1].isascii())
            for number, line in islice(lines, _MOST_EVIDENCE_LINES):
                found = _LETTER_BEYOND_ASCII.search(line) or _BEYOND_ASCII.search(line)
                start = max(0, found.start() - _SAMPLE_LENGTH // 2) if found else 0
                samples.append((number, line[start : start + _SAMPLE_LENGTH].strip()))
        return max(samples, key=lambda sample: _rate_sample(sample[1]))


def decode_files(contents: dict[str, bytes], encoding: str | None = None) -> list[TextFile]:
    """Return files that belong together as text, in the order given.

    Args:
        contents: Each file's bytes, by what messages call it.
        encoding: The encoding of those that are not plainly Unicode. By default it is guessed
            from all of them at once, because a short file alone says too little.

    Raises:
        DataError: The encoding cannot be told, or a file is not valid in it.
    """
    certain = {source: _recognise_unicode(content) for source, content in contents.items()}
    unsure = [source for source in contents if not certain[source]]
    guess = None
    if not encoding:
        guess = _guess_encoding({source: contents[source] for source in unsure})

    files = []
    for source, content in contents.items():
        is_guess = bool(guess) and not certain[source] and not content.isascii()
        legacy = guess if is_guess else encoding
        files.append(TextFile(source, content, certain[source] or legacy or UTF_8, is_guess))
    return files


def _rate_sample(text: str) -> tuple[int, bool]:
    return len(set(_LETTER_BEYOND_ASCII.findall(text))), not text.isascii()


def _recognise_unicode(content: bytes) -> str | None:
    """Return the encoding that a byte order mark names, or UTF-8 if the bytes have its form.

    Other encodings have that form in less than half of their letters. So UTF-8 with a few damaged
    bytes counts too, and is refused at those bytes rather than garbled throughout.
    """
    for mark, encoding in _BYTE_ORDER_MARKS.items():
        if content.startswith(mark):
            return encoding
    evidence = _collect_evidence([content])
    valid = evidence.decode(errors="ignore")
    n_invalid_bytes = len(evidence) - len(valid.encode())
    n_valid_letters = len(valid) - len(valid.encode("ascii", errors="ignore"))
    return UTF_8 if n_valid_letters > 2 * n_invalid_bytes else None


def _guess_encoding(contents: dict[str, bytes]) -> str | None:
    """Return the likeliest encoding of these files, or None if they are all ASCII."""
    evidence = _collect_evidence(contents.values())
    if not evidence:
        return None
    # A lone "£" or "ï" fits a dozen encodings, and only a Western text has so few such letters.
    if sum(byte > 0x7F for byte in set(evidence)) < _FEWEST_TELLING_BYTES:
        return "Windows-1252"
    guess = chardet.detect(evidence, max_bytes=len(evidence), include_encodings=_LEGACY_ENCODINGS)
    if guess["encoding"] is None:
        source = next(source for source, content in contents.items() if not content.isascii())
        raise DataError(
            f"{source}: it does not look like text in any usual encoding. "
            "Save it as UTF-8, or set encoding under [data]."
        )
    return guess["encoding"]


def _collect_evidence(contents: Iterable[bytes]) -> bytes:
    """Return lines that go beyond ASCII, wherever they stand.

    Given all lines, chardet takes a file that is mostly English for Windows-1252.
    """
    files = (io.BytesIO(content) for content in contents if not content.isascii())
    lines = (line for file in files for line in file if not line.isascii())
    return b"\n".join(islice(lines, _MOST_EVIDENCE_LINES))

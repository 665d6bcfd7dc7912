"""Reading texts and lists of words."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from crowdclean.core.documents import Document
from crowdclean.core.errors import DataError
from crowdclean.core.words import fold, split_words
from crowdclean.data.documents import tidy
from crowdclean.data.folders import read_unlabelled_folder
from crowdclean.data.formats import read_table
from crowdclean.data.ids import read_ids
from crowdclean.data.lists import strip_bullet
from crowdclean.data.table import Table
from crowdclean.data.unlabelled import holds_a_text_a_line, names_a_file, read_text_lines
from crowdclean.settings import Data

MAX_CHARACTERS = 2_000_000


def read_texts(table: Table, data: Data) -> list[Document]:
    """Return the text in each row of a file."""
    texts: list[Document] = []
    for row, text in enumerate(table.cells(data.text)):
        if len(text) > MAX_CHARACTERS:
            raise DataError(
                f"{table.locate(row)}: the text has {len(text):,} characters; "
                f"the limit is {MAX_CHARACTERS:,}. Shorten or split it."
            )
        texts.append(tidy(text))
    return texts


def read_unlabelled_texts(given: str, data: Data) -> tuple[list[str], list[Document]]:
    """Return the ids and texts of a sentence, of a `.txt` with one text a line, or of a table."""
    if not names_a_file(given):
        return ["1"], [given]
    table = list_unlabelled_texts(Path(given), data)
    return read_ids(table), read_texts(table, data)


def list_unlabelled_texts(source: Any, data: Data) -> Table:
    """Return a row for each text of a table, each line of a `.txt`, or each file in a folder."""
    if isinstance(source, Path) and source.is_dir():
        return read_unlabelled_folder(source, data.text, data.encoding)
    if isinstance(source, Path) and holds_a_text_a_line(source, data.text, data.encoding):
        return read_text_lines(source, data.text, data.encoding)
    return read_table(source, wanted=[data.text], sheet=data.sheet, encoding=data.encoding)


def find_listed_words(lines: Iterable[str], words: Sequence[str]) -> set[str]:
    """Return the words that a list names, whatever its case, bullets, quotes and separators."""
    known = set(words)
    listed = set()
    for line in lines:
        for typed in re.split(r"[,;\t，、]", strip_bullet(line)):
            entry = fold(typed.strip())
            # A Chinese word alone may be cut differently than in a sentence, so the whole entry
            # is tried before its parts.
            if entry in known:
                listed.add(entry)
            else:
                listed.update(split_words(entry))
    return listed & known

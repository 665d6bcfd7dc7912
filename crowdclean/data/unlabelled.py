"""New documents for a trained model: a file, or a sentence."""

import os
import re
from pathlib import Path

from crowdclean.core.documents import Content
from crowdclean.core.errors import DataError
from crowdclean.core.files import read_text
from crowdclean.data.documents import read_contents, read_ids
from crowdclean.data.formats import read_table
from crowdclean.settings import Data

_FILE_NAME = re.compile(r"\S+\.(csv|tsv|txt|jsonl?|xlsx?|parquet|gz)", re.IGNORECASE)


def read_unlabelled(given: str, data: Data) -> tuple[list[str], list[Content]]:
    """The documents' ids and contents. What looks like a file's name is never taken for a sentence."""
    path = Path(given)
    # Unlike Path.exists, this does not mind a sentence that is too long to be a file's name.
    if not os.path.isfile(given) and not _FILE_NAME.fullmatch(given):  # noqa: PTH113
        if data.table:
            raise DataError(
                f"{given[:60]}: there is no such file. This study's documents are rows, so give a table."
            )
        return ["1"], [given]
    contents: list[Content]
    if path.suffix.lower() == ".txt" and not data.table:
        lines = {
            str(number): line
            for number, line in enumerate(read_text(path).split("\n"), 1)
            if line.strip()
        }
        ids, contents = list(lines), list(lines.values())
    else:
        table = read_table(path, wanted=[] if data.table else [data.text], sheet=data.sheet)
        ids = read_ids(table)
        contents = read_contents(table, data, [column for column in table.columns if column])
    if not ids:
        raise DataError(f"{given}: it holds no documents. Add some.")
    return ids, contents

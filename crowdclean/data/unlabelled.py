"""Telling a file of new documents from a document that was typed as an argument."""

import os
import re

_FILE_NAME = re.compile(r"\S+\.(csv|tsv|txt|jsonl?|xlsx?|parquet|gz)", re.IGNORECASE)


def names_a_file(given: str) -> bool:
    """Return whether a command's argument is a file, or looks like a mistyped one."""
    # Unlike Path.is_file, this does not mind a sentence that is too long to be a file's name.
    return os.path.isfile(given) or bool(_FILE_NAME.fullmatch(given))  # noqa: PTH113

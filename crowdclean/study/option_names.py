"""Rewording messages about a study file for somebody who has typed only options.

Readers and models name the keys of a study file in their errors and notes, and `clean` and `init`
set those keys from their options.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from crowdclean.core.errors import CrowdcleanError
from crowdclean.study.loading import Study

# The keys of [data] that an option of the same name sets.
_KEY = "(text|label|columns|sheet|encoding|test|ood|unlabelled)"

# Patterns and their replacements, in the order in which they are applied. A test provokes a real
# message for each, and so fails if that message is reworded where it is raised.
_REWORDINGS = (
    (r"^The options: (data: )?", ""),
    (r"^(name|encoding):", r"--\1:"),
    (r"and under \[data\] in the study file", "and choose them with --text and --label"),
    (r"Add columns = \[(.*)\] under \[data\]", r"Name them with --columns: \1"),
    (r"^columns( go beside .*Remove )columns", r"--columns\1--columns"),
    (rf"\bas {_KEY} under \[data\]", r"with --\1"),
    (rf"\b{_KEY} under \[data\]", r"--\1"),
    (rf"(?<![^ ])data\.{_KEY}(?=:| was )", r"--\1"),
    (r"(?<![^ ])model\.(kind|fitted)(?=:| was )", "--model"),
    (r"(?<![^ ])model\.embeddings(?=:| was )", "--meaning"),
    (r"remove the line embeddings = \S+ under \[model\]", "leave out --meaning"),
    (r'set kind = "logistic" under \[model\]', "use --model logistic"),
    (r"Check \[model\] in the study file", "Check --model"),
    (r"beside the study file", "in the working folder"),
    (r"\bwas None and is now\b", "was not given and is now"),
)

_OTHER_KEY = re.compile(r"\[data\]|\[model\]|study file")
_NEEDS_STUDY_FILE = (
    "No option sets that: `crowdclean init FILE` writes a study file, which `clean` takes too."
)


def reword(message: str) -> str:
    """Return the message with options in place of keys. For a key that has none, add the way."""
    for pattern, replacement in _REWORDINGS:
        message = re.sub(pattern, replacement, message)
    if _OTHER_KEY.search(message):
        return f"{message} {_NEEDS_STUDY_FILE}"
    return message


def reword_notes(study: Study) -> Study:
    """Return the study with the notes on its files reworded."""
    notes = [note._replace(text=reword(note.text)) for note in study.dataset.notes]
    return replace(study, dataset=replace(study.dataset, notes=tuple(notes)))


@contextmanager
def rewording_errors() -> Iterator[None]:
    """Reword any error for the user that the `with` block raises."""
    try:
        yield
    except CrowdcleanError as error:
        error.args = (reword(str(error)),)
        raise

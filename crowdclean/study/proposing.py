"""Looking at a researcher's own data, to propose the settings that read it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import DataError
from crowdclean.core.notes import write_count
from crowdclean.data.folders import holds_pictures
from crowdclean.data.formats import read_table
from crowdclean.data.labels import MAX_CLASSES, find_classes
from crowdclean.data.table import Table, normalise_name
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.modalities.image.layout import find_splits, unwrap
from crowdclean.modalities.image.reading import list_pictures
from crowdclean.modalities.modality import Proposal
from crowdclean.settings import Data, parse_settings

# What a column of classes is usually called, with the likeliest name first.
_LABEL_NAMES = (
    "label",
    "class",
    "target",
    "category",
    "topic",
    "sentiment",
    "outcome",
    "survived",
    "y",
)
_MAX_LABEL_LENGTH = 80
_MAX_CLASSES_IN_QUESTION = 4


class Inspection(NamedTuple):
    """What a file or folder of documents seems to hold.

    Attributes:
        proposal: The keys that read it, and a line for the researcher on what was found.
        splits: The path of the training documents and, for pictures, of what lies beside them.
        classes: The classes.
        question: What the classifier decides, in plain words.
        feature_noun: What a feature of such documents is called.
    """

    proposal: Proposal
    splits: dict[str, Path]
    classes: Sequence[str]
    question: str
    feature_noun: str


def inspect_data(
    data: Path,
    *,
    text: str | None = None,
    label: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Inspection:
    """Return what a file or folder of documents seems to hold. See `write_study_file`."""
    parse_settings(Data, {"train": str(data), "encoding": encoding}, source="The options")
    if holds_pictures(data):
        return _inspect_pictures(data)
    named_columns = [name for name in (text, label) if name]
    table = read_table(data, wanted=named_columns, sheet=sheet, encoding=encoding)
    label = label or _propose_label(table, text)
    modality, proposal = _propose_modality(table, label, text)
    classes = find_classes(table, label)

    given = {"label": label, "sheet": sheet, "encoding": encoding}
    keys = proposal.data | {key: value for key, value in given.items() if value}
    description = (
        f"{write_count(len(table.rows), 'document')}, {proposal.description}, "
        f"{len(classes)} classes from {label!r}"
    )
    proposal = proposal._replace(description=description, data=keys)
    question = _propose_question(label, classes)
    return Inspection(proposal, {TRAIN: data}, classes, question, modality.feature_noun)


def _inspect_pictures(data: Path) -> Inspection:
    """A folder that holds "train" may also hold the other splits and the masks."""
    splits = find_splits(data)
    train = splits.get(TRAIN, unwrap(data))
    table = list_pictures(train, "label")
    classes = find_classes(table, "label")
    pictures = write_count(len(table.rows), "picture")
    description = f"{pictures} in {train}, {len(classes)} classes such as {classes[0]!r}"
    return Inspection(
        proposal=Proposal(description, {"images": True}),
        splits=splits | {TRAIN: train},
        classes=classes,
        question=_propose_question("class", classes),
        feature_noun=MODALITIES["image"].feature_noun,
    )


def _propose_label(table: Table, text: str | None) -> str:
    """Return the column that is likeliest to hold the class.

    Among the columns that could, a usual name wins. Failing that, the column with the fewest
    different values does. In a tie the last one wins, because labels tend to stand last.
    """
    n_values = {}
    unvarying = []
    columns = zip(*table.rows, strict=True)
    for name, cells in zip(table.columns, columns, strict=False):
        if not name or name == text:
            continue
        values = set(map(normalise_name, set(cells))) - {""}
        if len(values) < 2:
            unvarying.append(name)
        elif _could_be_classes(name, values, len(cells)):
            n_values[name] = len(values)

    candidates = list(reversed(n_values))
    # A label that never varies is refused later. Passing it over would train on another column.
    for names in (candidates, unvarying):
        if usual := _find_usual_name(names):
            return usual
    if not candidates:
        raise DataError(
            f"{table.source}: no column looks like a class among {table.columns}. "
            "A class column has at least two different short values. Name it with --label."
        )
    return min(candidates, key=lambda name: n_values[name])


def _find_usual_name(columns: Sequence[str]) -> str | None:
    for usual_name in _LABEL_NAMES:
        for name in columns:
            if normalise_name(name) == usual_name:
                return name
    return None


def _could_be_classes(column: str, values: set[str], n_rows: int) -> bool:
    if max(map(len, values)) > _MAX_LABEL_LENGTH:
        return False
    are_few = len(values) <= min(MAX_CLASSES, n_rows / 2)
    return are_few or normalise_name(column) in _LABEL_NAMES


def _propose_modality(table: Table, label: str, text: str | None) -> tuple[Modality, Proposal]:
    """Return the first modality that can read the file, with its settings."""
    for modality in MODALITIES.values():
        proposal = modality.propose(table, label, text)
        if proposal:
            return modality, proposal
    raise AssertionError("Any file can be read as a table.")


def propose_name(data: Path) -> str:
    """Return the data's file name in a form that can be part of a link."""
    stem = data.resolve().name.split(".")[0]
    name = re.sub(r"\W+", "-", stem).strip("-")
    return name[:60] or "study"


def _propose_question(label: str, classes: Sequence[str]) -> str:
    if len(classes) > _MAX_CLASSES_IN_QUESTION:
        return "Which class does this belong to?"
    choices = " or ".join(classes)
    # A class such as 0 or 1 means nothing without the column's name.
    if any(map(str.isdigit, classes)):
        return f"{label}: {choices}?"
    return f"Is this {choices}?"

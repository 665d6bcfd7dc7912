"""Writing a first study file for a researcher's own data, and a JSON Schema for editors."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.core.notes import write_count
from crowdclean.data.folders import holds_pictures
from crowdclean.data.formats import read_table
from crowdclean.data.labels import MAX_CLASSES, list_classes
from crowdclean.data.table import Table, normalise_name
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.modalities.image.layout import find_splits, unwrap
from crowdclean.modalities.image.reading import list_pictures
from crowdclean.modalities.modality import Proposal
from crowdclean.settings import Data, Settings, parse_settings

SCHEMA_FILE = "crowdclean.schema.json"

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


def write_schema() -> str:
    """Return the JSON Schema of a study file, from which an editor completes and checks keys."""
    return json.dumps(Settings.model_json_schema(), indent=2, ensure_ascii=False)


def write_study_file(
    data: Path,
    out: Path,
    *,
    text: str | None = None,
    label: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    unlabelled: Path | None = None,
) -> str:
    """Write a study file for a researcher's documents, and the schema beside it.

    Args:
        data: The file or folder of training documents.
        out: The study file to write. Its folder is made if need be.
        text: The column that holds the text. By default it is guessed, and a file that seems to
            have none is read as a table.
        label: The column that holds the class. By default it is guessed.
        sheet: The sheet to read, if `data` is a workbook.
        encoding: The encoding of text that is not Unicode. By default it is detected.
        unlabelled: The file or folder of real-world documents without labels, if there is one.

    Returns:
        A line for the researcher that says what was found, and in which columns.

    Raises:
        SettingsError: `out` exists already.
        DataError: The documents cannot be read, or no column looks like a class.
    """
    if out.exists():
        raise SettingsError(f"{out} exists already. Choose another name with --out.")
    parse_settings(Data, {"train": str(data), "encoding": encoding}, source="The options")
    if unlabelled and not unlabelled.exists():
        raise DataError(f"{unlabelled}: there is no such file or folder. Check the path.")
    if holds_pictures(data):
        return _write_for_pictures(data, out, unlabelled)
    named_columns = [name for name in (text, label) if name]
    table = read_table(data, wanted=named_columns, sheet=sheet, encoding=encoding)
    label = label or _propose_label(table, text)
    modality, proposal = _propose_modality(table, label, text)
    classes = list_classes(table, label)

    content = _read_template("first_study.txt").format(
        schema=SCHEMA_FILE,
        name=_quote(_propose_name(data)),
        question=_quote(_propose_question(label, classes)),
        train=_quote(_write_path(data, out)),
        columns=_write_data_keys(proposal, label=label, sheet=sheet, encoding=encoding),
        unlabelled=_write_unlabelled(unlabelled, out, example="live.csv"),
        model=proposal.model,
        arm=proposal.arm,
        first=_quote(classes[0]),
        feature=modality.feature_noun,
    )
    _save(content, out)
    return (
        f"{write_count(len(table.rows), 'document')}, {proposal.description}, "
        f"{len(classes)} classes from {label!r}"
    )


def _write_for_pictures(data: Path, out: Path, unlabelled: Path | None) -> str:
    """A folder that holds "train" may also hold the other splits and the masks."""
    splits = find_splits(data)
    train = splits.get(TRAIN, unwrap(data))
    table = list_pictures(train, "label")
    classes = list_classes(table, "label")
    if len(classes) < 2:
        raise DataError(
            f"{train}: only its folder {classes[0]!r} has pictures. "
            "A study needs a folder for each of at least two classes."
        )

    lines = {}
    for key in ("test", "ood", "masks"):
        if key in splits:
            lines[key] = f"{key} = {_quote(_write_path(splits[key], out))}"
        else:
            lines[key] = f"# {key} = {_quote(key)}"
    content = _read_template("first_picture_study.txt").format(
        schema=SCHEMA_FILE,
        name=_quote(_propose_name(data)),
        question=_quote(_propose_question("class", classes)),
        train=_quote(_write_path(train, out)),
        first=_quote(classes[0]),
        unlabelled=_write_unlabelled(unlabelled, out, example="live"),
        **lines,
    )
    _save(content, out)
    pictures = write_count(len(table.rows), "picture")
    return f"{pictures} in {train}, {len(classes)} classes such as {classes[0]!r}"


def _read_template(file_name: str) -> str:
    return (Path(__file__).parent / "templates" / file_name).read_text(encoding="utf-8")


def _save(content: str, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(content, encoding="utf-8")
    (out.parent / SCHEMA_FILE).write_text(write_schema(), encoding="utf-8")


def _propose_label(table: Table, text: str | None) -> str:
    """Return the column that is likeliest to hold the class.

    Among the columns that could, a usual name wins. Failing that, the column with the fewest
    different values does. In a tie the last one wins, because labels tend to stand last.
    """
    n_values = {}
    columns = zip(*table.rows, strict=True)
    for name, cells in zip(table.columns, columns, strict=False):
        values = set(map(normalise_name, set(cells))) - {""}
        if name and name != text and _could_be_classes(name, values, len(cells)):
            n_values[name] = len(values)
    if not n_values:
        raise DataError(
            f"{table.source}: no column looks like a class among {table.columns}. "
            "Name it with --label."
        )

    candidates = list(reversed(n_values))
    for usual_name in _LABEL_NAMES:
        for name in candidates:
            if normalise_name(name) == usual_name:
                return name
    return min(candidates, key=lambda name: n_values[name])


def _could_be_classes(column: str, values: set[str], n_rows: int) -> bool:
    if len(values) < 2 or max(map(len, values)) > _MAX_LABEL_LENGTH:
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


def _propose_name(data: Path) -> str:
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


def _write_path(data: Path, study_file: Path) -> str:
    """Return the data's path from the study file's folder, or in full if it lies outside that."""
    path = data.resolve()
    folder = study_file.resolve().parent
    if path.is_relative_to(folder):
        path = path.relative_to(folder)
    return path.as_posix()


def _write_unlabelled(unlabelled: Path | None, study_file: Path, example: str) -> str:
    if unlabelled is None:
        return f"# unlabelled = {_quote(example)}"
    return f"unlabelled = {_quote(_write_path(unlabelled, study_file))}"


def _write_data_keys(proposal: Proposal, **given: str | None) -> str:
    keys = proposal.data | given
    lines = [f"{key} = {_quote(value)}" for key, value in keys.items() if value]
    lines += [f"# {key} = {_quote(value)}" for key, value in proposal.optional.items()]
    return "\n".join(lines)


def _quote(value: str | bool | list[str]) -> str:
    """Return the value as TOML, which writes it like JSON but also escapes the character DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

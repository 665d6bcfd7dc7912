"""Writing a first study file for a researcher's own data, and a JSON Schema for editors."""

import json
from pathlib import Path

from crowdclean.core.documents import TRAIN
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.modalities.modality import Proposal
from crowdclean.settings import Settings
from crowdclean.study.option_names import rewording_errors
from crowdclean.study.proposing import inspect_data, propose_name

SCHEMA_FILE = "crowdclean.schema.json"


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
    if unlabelled and not unlabelled.exists():
        raise DataError(f"{unlabelled}: there is no such file or folder. Check the path.")
    with rewording_errors():
        found = inspect_data(data, text=text, label=label, sheet=sheet, encoding=encoding)
    train = _quote(write_path(found.splits[TRAIN], out.parent))
    values = {
        "schema": SCHEMA_FILE,
        "name": _quote(propose_name(data)),
        "question": _quote(found.question),
        "train": train,
        "first": _quote(found.classes[0]),
    }
    if found.proposal.data.get("images"):
        content = _read_template("first_picture_study.txt").format(
            **values,
            **_write_picture_splits(found.splits, out),
            unlabelled=_write_unlabelled(unlabelled, out, example="live"),
        )
    else:
        content = _read_template("first_study.txt").format(
            **values,
            columns=_write_data_keys(found.proposal),
            unlabelled=_write_unlabelled(unlabelled, out, example="live.csv"),
            model=found.proposal.model,
            arm=found.proposal.arm,
            feature=found.feature_noun,
        )
    _save(content, out)
    return found.proposal.description


def _write_picture_splits(splits: dict[str, Path], out: Path) -> dict[str, str]:
    lines: dict[str, str] = {}
    for key in ("test", "ood", "masks"):
        if key in splits:
            lines[key] = f"{key} = {_quote(write_path(splits[key], out.parent))}"
        else:
            lines[key] = f"# {key} = {_quote(key)}"
    return lines


def _read_template(file_name: str) -> str:
    return (Path(__file__).parent / "templates" / file_name).read_text(encoding="utf-8")


def _save(content: str, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(content, encoding="utf-8")
    (out.parent / SCHEMA_FILE).write_text(write_schema(), encoding="utf-8")


def write_path(data: Path, folder: Path) -> str:
    """Return the data's path from the study's folder, or in full if it lies outside that."""
    path = data.resolve()
    folder = folder.resolve()
    if path.is_relative_to(folder):
        path = path.relative_to(folder)
    return path.as_posix()


def _write_unlabelled(unlabelled: Path | None, study_file: Path, example: str) -> str:
    if unlabelled is None:
        return f"# unlabelled = {_quote(example)}"
    return f"unlabelled = {_quote(write_path(unlabelled, study_file.parent))}"


def _write_data_keys(proposal: Proposal) -> str:
    lines = [f"{key} = {_quote(value)}" for key, value in proposal.data.items()]
    lines += [f"# {key} = {_quote(value)}" for key, value in proposal.optional.items()]
    return "\n".join(lines)


def _quote(value: str | bool | list[str]) -> str:
    """Return the value as TOML, which writes it like JSON but also escapes the character DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

"""A first study file for a researcher's own data, and the JSON Schema from which an editor completes it."""

import json
import re
from pathlib import Path

from crowdclean.core.errors import DataError, SettingsError
from crowdclean.data.documents import MAX_CLASSES
from crowdclean.data.formats import read_table
from crowdclean.data.table import Table, choose_spellings, loosely
from crowdclean.modalities import MODALITIES, Modality
from crowdclean.modalities.modality import Proposal
from crowdclean.settings import Settings

SCHEMA_FILE = "crowdclean.schema.json"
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

_TEMPLATE = """\
#:schema ./{schema}
name = {name}
# What workers are told that the model decides. Put it in your own words.
question = {question}

[data]
train = {train}
{columns}
# test = "test.csv"      # Without it, a quarter of train is held out.
# ood = "elsewhere.csv"  # Documents from where the model will really be used.

[model]
kind = "logistic"  # or svm, naive-bayes, forest, "module:function"

[[arm]]
name = "crowd"
branches = [10, 1, 1]  # Ten chains of three rounds: 30 workers.
{arm}
# [wording]
# labels = {{ {first} = "a plainer name" }}  # What workers see a class called.

# [[gold]]               # A line to beat.
# name = "expert"
# keep = "relevant.txt"  # One {feature} a line.

# [simulate]
# relevant = "relevant.txt"  # Simulated workers keep these and veto the rest.
"""


def write_schema() -> str:
    return json.dumps(Settings.model_json_schema(), indent=2, ensure_ascii=False)


def write_study_file(
    data: Path,
    out: Path,
    *,
    text: str | None = None,
    label: str | None = None,
    sheet: str | None = None,
) -> str:
    """Write a study file and the schema beside it, and say which columns it uses."""
    if out.exists():
        raise SettingsError(f"{out} exists already. Choose another name with --out.")
    table = read_table(data, wanted=[name for name in (text, label) if name], sheet=sheet)
    label = label or _propose_label(table, text)
    modality, proposal = _propose_modality(table, label, text)
    classes = sorted(
        choose_spellings(cell.strip() for cell in table.cells(label) if cell.strip()).values()
    )
    columns = proposal.data | {"label": label} | ({"sheet": sheet} if sheet else {})
    source, folder = data.resolve(), out.resolve().parent
    content = _TEMPLATE.format(
        schema=SCHEMA_FILE,
        name=_quote(re.sub(r"\W+", "-", source.name.split(".")[0]).strip("-")[:60] or "study"),
        question=_quote(_propose_question(label, classes)),
        train=_quote(
            (source.relative_to(folder) if source.is_relative_to(folder) else source).as_posix()
        ),
        columns="\n".join(f"{key} = {_quote(value)}" for key, value in columns.items()),
        arm=proposal.arm,
        first=_quote(classes[0]),
        feature=modality.feature_noun,
    )
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(content, encoding="utf-8")
    (out.parent / SCHEMA_FILE).write_text(write_schema(), encoding="utf-8")
    return f"{len(table.rows):,} documents, {proposal.description}, {len(classes)} classes from {label!r}"


def _propose_label(table: Table, text: str | None) -> str:
    """Among columns with few and short values, one with a usual name, or else the last with the fewest."""
    candidates = {}
    for name, cells in zip(table.columns, zip(*table.rows, strict=True), strict=False):
        values = {loosely(cell) for cell in set(cells)} - {""}
        is_few = len(values) <= min(MAX_CLASSES, len(cells) / 2) or loosely(name) in _LABEL_NAMES
        if name and name != text and len(values) >= 2 and is_few and max(map(len, values)) <= 80:
            candidates[name] = (
                _LABEL_NAMES.index(loosely(name))
                if loosely(name) in _LABEL_NAMES
                else 100 + len(values)
            )
    if not candidates:
        raise DataError(
            f"{table.source}: no column looks like a class among {table.columns}. Name it with --label."
        )
    return min(reversed(candidates), key=candidates.__getitem__)


def _propose_modality(table: Table, label: str, text: str | None) -> tuple[Modality, Proposal]:
    """Return the first modality that can read the file, with its settings."""
    for modality in MODALITIES.values():
        if proposal := modality.propose(table, label, text):
            return modality, proposal
    raise AssertionError("Any file can be read as a table.")


def _propose_question(label: str, classes: list[str]) -> str:
    if len(classes) > 4:
        return "Which class does this belong to?"
    return (
        f"{label}: {' or '.join(classes)}?"
        if any(map(str.isdigit, classes))
        else f"Is this {' or '.join(classes)}?"
    )


def _quote(text: str | bool) -> str:
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")

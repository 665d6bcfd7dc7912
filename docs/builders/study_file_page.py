"""Build docs/study-file.md from the classes that check a study file."""

import inspect
import json
import typing
from typing import Any

from pydantic.fields import FieldInfo

from builders.docstrings import join_lines, split_sections
from crowdclean import settings
from crowdclean.settings.section import Section

INTRODUCTION = """\
# The study file

A study is described by one [TOML](https://toml.io) file, and this page lists all of its keys.
[For researchers](researchers.md) explains how to choose them, and the [glossary](glossary.md)
defines the terms.

Only `name`, `[data]` and one `[[arm]]` are required. A section in double brackets may be repeated.
File names are relative to the study file. An unknown key is an error, so a misspelt one cannot go
unnoticed. `crowdclean init` writes a JSON Schema beside the study file, which lets an editor
complete the keys; `crowdclean schema` prints the same schema.

An arm with `task = "trust"` has defaults of its own: one model with 20 workers, six documents and
six words. The other [kinds of task](tasks.md) have their own too."""

SECTIONS: dict[str, type[Section]] = {
    "Top level": settings.Settings,
    "[data]": settings.Data,
    "[model]": settings.Model,
    "[[gold]]": settings.Gold,
    "[[arm]]": settings.Arm,
    "[crowd]": settings.Crowd,
    "[[quiz]]": settings.QuizQuestion,
    "[[survey]]": settings.SurveyQuestion,
    "[recruitment]": settings.Recruitment,
    "[simulate]": settings.Simulate,
    "[simulate.chat]": settings.Chat,
    "[wording]": settings.Wording,
}


def build() -> str:
    """Return the page, with a heading for each section of a study file."""
    parts = [INTRODUCTION]
    for heading, section in SECTIONS.items():
        opening = split_sections(inspect.getdoc(section) or "")[0]
        parts += [f"## {heading}", opening.text]
        if section is settings.Wording:
            parts.append(_render_wording())
        else:
            parts.append(_render_table(section))
    return "\n\n".join(parts)


def _render_wording() -> str:
    """Return the default wording as TOML, which a translator can copy and edit."""
    lines = ["```toml", "[wording]"]
    for key, field in settings.Wording.model_fields.items():
        if field.description:
            lines.append(f"# {join_lines(field.description)}")
        lines.append(f"{key} = {_write_value(field.get_default(call_default_factory=True))}")
    return "\n".join([*lines, "```"])


def _render_table(section: type[Section]) -> str:
    # An arm inherits LIME's keys, which would otherwise come before its name.
    keys = sorted(section.list_keys(), key=lambda key: key in settings.Lime.model_fields)
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for key in keys:
        field = section.model_fields[key]
        if section is settings.Arm or not _is_section(field):
            rows.append(f"| `{key}` | {_write_default(field)} | {_write_meaning(field)} |")
    return "\n".join(rows)


def _is_section(field: FieldInfo) -> bool:
    """Return whether the key holds a section, which has a heading of its own."""
    return any(option in SECTIONS.values() for option in _list_types(field))


def _list_types(field: FieldInfo) -> list[Any]:
    """Return the field's type, and the types inside it if it is a union or a collection."""
    return [field.annotation, *typing.get_args(field.annotation)]


def _write_default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    default = field.get_default(call_default_factory=True)
    if default in (None, (), [], {}):
        return ""
    return f"`{_write_value(default)}`"


def _write_meaning(field: FieldInfo) -> str:
    meaning = join_lines(field.description or "")
    for option in _list_types(field):
        if typing.get_origin(option) is typing.Literal:
            choices = ", ".join(f"`{choice}`" for choice in typing.get_args(option))
            meaning += f" Values: {choices}."
    return meaning.replace("|", r"\|")


def _write_value(value: Any) -> str:
    """Return a default as TOML, which writes these values as JSON does."""
    return json.dumps(value, ensure_ascii=False)

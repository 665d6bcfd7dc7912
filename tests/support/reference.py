"""The tables of docs/study-file.md, from the settings themselves. Run this module to write them anew."""

import json
import typing
from pathlib import Path

from crowdclean import settings

PAGE = Path(__file__).parents[2] / "docs/study-file.md"
START = "## Top level\n"
SECTIONS = {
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
    "[wording]": settings.Wording,
}


def write_page():
    parts = []
    for heading, section in SECTIONS.items():
        if section is settings.Wording:
            rows = [
                f"{key} = {json.dumps(field.default, ensure_ascii=False)}"
                for key, field in section.model_fields.items()
            ]
            body = ["```toml", "[wording]", *rows, "```"]
        else:
            own_first = sorted(
                section.model_fields.items(), key=lambda item: item[0] in settings.Lime.model_fields
            )
            body = [
                "| Key | Default | Meaning |",
                "|---|---|---|",
                *(_write_row(*item) for item in own_first if item[1].description),
            ]
        parts.append("\n".join([f"## {heading}", "", section.__doc__, "", *body, ""]))
    return PAGE.read_text(encoding="utf-8").split(START)[0] + "\n".join(parts)


def _write_row(key, field):
    default = (
        "required"
        if field.is_required()
        else ""
        if field.default in (None, (), {})
        else f"`{json.dumps(field.default)}`"
    )
    kinds = [
        kind
        for kind in (field.annotation, *typing.get_args(field.annotation))
        if typing.get_origin(kind) is typing.Literal
    ]
    choices = (
        f" Values: {', '.join(f'`{each}`' for each in typing.get_args(kinds[0]))}." if kinds else ""
    )
    return f"| `{key}` | {default} | {field.description}{choices} |"


if __name__ == "__main__":
    PAGE.write_text(write_page(), encoding="utf-8")

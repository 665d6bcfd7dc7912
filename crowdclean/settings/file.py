"""Reading a study file, and turning what is wrong with it into one message."""

import tomllib
from collections.abc import Mapping
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from crowdclean.core.errors import SettingsError, suggest
from crowdclean.core.files import read_text
from crowdclean.settings.section import Section
from crowdclean.settings.study import Settings

S = TypeVar("S", bound=Section)


def list_shipped() -> dict[str, Path]:
    return {
        path.stem: path
        for path in Path(str(resources.files("crowdclean.experiments"))).glob("*.toml")
    }


def find_study_file(study: str | Path) -> Path:
    """The path of a study file, given as a path or as the name of a shipped study."""
    if Path(study).is_file():
        return Path(study)
    shipped = list_shipped()
    if study not in shipped:
        names = ", ".join(sorted(shipped))
        raise SettingsError(
            f"{study}: there is no such study file. Check the path, or name a shipped study: {names}."
        )
    return shipped[str(study)]


def read_settings(path: Path) -> Settings:
    """The validated settings in a study file."""
    try:
        return parse_settings(Settings, tomllib.loads(read_text(path)), source=str(path))
    except tomllib.TOMLDecodeError as error:
        hint = "Correct that line: text needs straight quotes, and a path with backslashes needs single ones."
        raise SettingsError(f"{path}: it is not valid TOML: {error}. {hint}") from None


def parse_settings(section: type[S], given: Mapping[str, Any], *, source: str) -> S:
    """Validated settings from plain values; `source` opens the message when they are wrong."""
    try:
        return section.model_validate(dict(given))
    except ValidationError as error:
        raise SettingsError(f"{source}: {_describe(error.errors()[0])}") from None


def _describe(error: ErrorDetails) -> str:
    # Pydantic also puts the names of a union's members in the location; they are not keys.
    keys = [
        key
        for key in error["loc"]
        if isinstance(key, int) or ("[" not in key and "-" not in key and key != "str")
    ]
    key = "".join(f"[{each + 1}]" if isinstance(each, int) else f".{each}" for each in keys).lstrip(
        "."
    )
    given = error["input"]
    match error["type"]:
        case "value_error":
            problem = str(error["ctx"]["error"])
        case "missing":
            problem = "this is required. Add it."
        case "literal_error" | "enum":
            choices = error["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
            problem = f"{given!r} is not known. {suggest(given, choices)}"
        case "tuple_type":
            way = (
                f"Head each entry with [[{key}]]."
                if isinstance(given, dict)
                else f"Write it as [{given!r}]."
            )
            problem = f"this must be a list. {way}"
        case _:
            problem = f"{str(given)[:80]!r} does not fit. {error['msg']}."
    return f"{key}: {problem}" if key else problem

"""Reading a study file, and turning what is wrong with it into one message."""

import logging
import tomllib
from collections.abc import Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from crowdclean.core.errors import SettingsError, suggest
from crowdclean.core.files import read_text_file
from crowdclean.settings.section import Section
from crowdclean.settings.study import Settings

logger = logging.getLogger(__name__)

S = TypeVar("S", bound=Section)


def list_shipped() -> dict[str, Path]:
    """Return the study files that come with crowdclean, by their names without `.toml`."""
    folder = Path(str(resources.files("crowdclean.experiments")))
    return {path.stem: path for path in folder.glob("*.toml")}


def find_study_file(study: str | Path) -> Path:
    """Return the path of a study file, given as a path or as the name of a shipped study.

    The user's own file comes before a shipped study of the same name.

    Raises:
        SettingsError: It is neither.
    """
    if Path(study).is_file():
        return Path(study)
    shipped = list_shipped()
    if study not in shipped:
        names = ", ".join(sorted(shipped))
        raise SettingsError(
            f"{study}: there is no such study file. "
            f"Check the path, or name a shipped study: {names}."
        )
    return shipped[str(study)]


def read_settings(path: Path) -> Settings:
    """Return the validated settings in a study file.

    Raises:
        SettingsError: The file is not valid TOML, or a setting is wrong.
        DataError: The file cannot be read.
    """
    file = read_text_file(path)
    if file.is_guess:
        logger.warning("%s If that is garbled, save the file as UTF-8.", file.show_reading())
    try:
        given = tomllib.loads(file.open().read())
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{path}: it is not valid TOML: {error}. Correct that line: "
            "text needs straight quotes, and a path with backslashes needs single ones."
        ) from None
    return parse_settings(Settings, given, source=str(path))


def parse_settings(section: type[S], given: Mapping[str, Any], *, source: str) -> S:
    """Return validated settings from plain values.

    Args:
        section: The class to build: `Settings`, or one of its sections.
        given: The values, under the study file's keys.
        source: What a message calls the values, such as their file's path.

    Raises:
        SettingsError: A setting is wrong. The message describes only the first that is.
    """
    try:
        return section.model_validate(dict(given))
    except ValidationError as invalid:
        error = invalid.errors()[0]
    key = _write_key(error["loc"])
    problem = _describe_problem(error, key)
    if key:
        raise SettingsError(f"{source}: {key}: {problem}")
    raise SettingsError(f"{source}: {problem}")


def _write_key(location: Sequence[int | str]) -> str:
    """Return Pydantic's location of an error as a key such as `arm[2].words`, counting from 1."""
    key = ""
    for part in location:
        if isinstance(part, int):
            key += f"[{part + 1}]"
        elif not _is_type_name(part):
            key += f".{part}"
    return key.lstrip(".")


def _is_type_name(part: str) -> bool:
    """Return whether this names a member of a union, which Pydantic puts among the keys."""
    return part == "str" or "[" in part or "-" in part


def _describe_problem(error: Mapping[str, Any], key: str) -> str:
    given = error["input"]
    match error["type"]:
        case "value_error":
            return str(error["ctx"]["error"])
        case "missing":
            return "this is required. Add it."
        case "literal_error" | "enum":
            choices = _split_choices(error["ctx"]["expected"])
            return f"{given!r} is not known. {suggest(given, choices)}"
        case "tuple_type" if isinstance(given, dict):
            return f"this must be a list. Head each entry with [[{key}]]."
        case "tuple_type":
            return f"this must be a list. Write it as [{given!r}]."
    return f"{str(given)[:80]!r} does not fit. {error['msg']}."


def _split_choices(expected: str) -> list[str]:
    """Return the choices in Pydantic's phrase "'a', 'b' or 'c'"."""
    unquoted = expected.replace("'", "")
    return unquoted.replace(" or ", ", ").split(", ")

"""What every section of the study file has in common."""

from collections.abc import Iterable
from typing import Annotated, Any

import regex
from pydantic import BaseModel, ConfigDict, Field, model_validator

from crowdclean.core.errors import suggest

Count = Annotated[int, Field(ge=1, strict=True)]
Share = Annotated[float, Field(ge=0, le=1)]
Positive = Annotated[float, Field(gt=0)]
Name = Annotated[str, Field(min_length=1, max_length=80)]


class Section(BaseModel):
    """The base of every section: frozen settings that refuse unknown keys.

    The docstrings of a section and of its attributes are written for researchers, because they
    become the JSON Schema and the study file's reference page.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key {key!r}. {suggest(key, cls.list_keys())}")
        return given

    @classmethod
    def list_keys(cls) -> list[str]:
        """Return the keys that a study file can set in this section."""
        return list(cls.model_fields)


def names_a_function(name: str) -> bool:
    """Return whether a value has the form "module:function", by which own code is named."""
    return regex.fullmatch(r"\w[\w.]*:\w+", name) is not None


def require_distinct(what: str, names: Iterable[str]) -> None:
    """Refuse a name that is given twice, from inside a validator.

    Args:
        what: What the message calls one of the names, such as "code".
        names: The names to compare.

    Raises:
        ValueError: A name is repeated. Pydantic adds the key under which that happened.
    """
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise ValueError(f"the {what} {name!r} is given twice. Change one of them.")
        seen.add(name)

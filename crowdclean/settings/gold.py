"""The sections that define gold standards."""

from typing import Self

import regex
from pydantic import (
    field_validator,
    model_validator,
)

from crowdclean.settings.section import Name, Section, Share


class Gold(Section):
    """A reference line.

    It has exactly one of `keep`, `remove`, `patterns`, `masks`, `train` and `accuracy`.
    """

    name: Name
    """What charts and tables call it."""
    keep: str | None = None
    """A word list: the model uses these words only."""
    remove: str | None = None
    """A word list: the model uses all but these words."""
    patterns: tuple[str, ...] | None = None
    """Regular expressions whose matches are cut from the training texts; `^` and `$` match at each
    line."""
    masks: str | None = None
    """Pictures: a folder of masks, as under `[simulate]`. The model uses only the concepts that lie
    mostly inside them."""
    train: str | None = None
    """A cleaned training file."""
    accuracy: Share | dict[str, Share] | None = None
    """A published accuracy from 0 to 1: out of domain, or as a table by split."""

    @field_validator("patterns", mode="before")
    @classmethod
    def _allow_one_pattern(cls, patterns: object) -> object:
        if isinstance(patterns, str):
            return [patterns]
        return patterns

    @model_validator(mode="after")
    def _check_definition(self) -> Self:
        keys = (self.keep, self.remove, self.patterns, self.masks, self.train, self.accuracy)
        given = [value for value in keys if value is not None]
        if len(given) != 1:
            raise ValueError(
                "give exactly one of keep, remove, patterns, masks, train and accuracy."
            )
        return self

    @model_validator(mode="after")
    def _check_patterns(self) -> Self:
        for pattern in self.patterns or ():
            try:
                regex.compile(pattern)
            except regex.error as error:
                raise ValueError(
                    f"{pattern!r} is not a regular expression ({error}). Correct it."
                ) from None
        return self

    @property
    def word_list(self) -> str | None:
        """The list of features to keep or to remove, if the gold standard is defined by one."""
        return self.kept_list or self.remove

    @property
    def kept_list(self) -> str | None:
        """The list of features to keep. A folder of masks gives such a list, under its name."""
        return self.keep or self.masks

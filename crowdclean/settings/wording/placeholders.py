"""Filling in the `{placeholders}` of a researcher's wording."""

import re

PLACEHOLDER = re.compile(r"\{(\w+)\}")


def fill(text: str, **values: object) -> str:
    """Return the text with its `{placeholders}` filled in.

    Unlike `str.format`, this leaves unknown placeholders and stray braces as they are, so a
    researcher's wording cannot break a page.
    """

    def replace(match: re.Match[str]) -> str:
        name = match[1]
        if name in values:
            return str(values[name])
        return match[0]

    return PLACEHOLDER.sub(replace, text)

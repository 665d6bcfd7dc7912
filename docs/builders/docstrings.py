"""Turn a Google-style docstring into Markdown."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field

# Sections that consist of "name: meaning" entries, and what the manual calls them.
_LIST_TITLES = {
    "Args": "Arguments",
    "Keyword Args": "Keyword arguments",
    "Attributes": "Attributes",
    "Raises": "Raises",
}
_PROSE_TITLES = ("Returns", "Yields", "Example", "Examples", "Note", "Notes", "Warning", "See Also")


@dataclass
class Section:
    """One part of a docstring.

    Attributes:
        title: A heading such as "Args", or "" for text that stands under no heading.
        lines: The lines under the heading, with their indentation.
    """

    title: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """Return the lines without their common indentation."""
        return textwrap.dedent("\n".join(self.lines)).strip("\n")


def split_sections(docstring: str) -> list[Section]:
    """Return the sections of a docstring that `inspect.getdoc` has cleaned, in order."""
    sections = [Section("")]
    for line in docstring.splitlines():
        title = line.removesuffix(":")
        is_heading = line.endswith(":") and (title in _LIST_TITLES or title in _PROSE_TITLES)
        if is_heading:
            sections.append(Section(title))
        elif sections[-1].title and line and not line.startswith(" "):
            sections.append(Section("", [line]))
        else:
            sections[-1].lines.append(line)
    return [section for section in sections if section.text]


def render_docstring(docstring: str, attribute_types: Mapping[str, str] | None = None) -> str:
    """Return a docstring as Markdown.

    Args:
        docstring: The text, as `inspect.getdoc` gives it.
        attribute_types: The types to show beside the names under Attributes.
    """
    parts = []
    for section in split_sections(docstring):
        if section.title:
            parts.append(f"**{_LIST_TITLES.get(section.title, section.title)}**")
        if section.title == "Attributes":
            parts.append(_render_entries(section.text, attribute_types or {}))
        elif section.title in _LIST_TITLES:
            parts.append(_render_entries(section.text, {}))
        else:
            parts.append(_render_prose(section.text))
    return "\n\n".join(parts)


def join_lines(text: str) -> str:
    """Return wrapped text as one line."""
    return " ".join(text.split())


def _render_entries(text: str, types: Mapping[str, str]) -> str:
    """Return a bulleted list. An entry starts at the margin, and its later lines are indented."""
    bullets = []
    for entry in re.split(r"\n(?=\S)", text):
        name, _, meaning = join_lines(entry).partition(": ")
        label = f"`{name}`"
        if name in types:
            label += f" (`{types[name]}`)"
        bullets.append(f"- {label}: {meaning}")
    return "\n".join(bullets)


def _render_prose(text: str) -> str:
    """Return the text with its doctests fenced. As in doctest, a blank line ends an example."""
    example = re.compile(r"^ *>>>.*(?:\n+ *>>>.*|\n.+)*", re.MULTILINE)
    fenced = example.sub(_fence_example, text)
    return re.sub(r"\n+(?=```pycon)", "\n\n", fenced).strip()


def _fence_example(match: re.Match[str]) -> str:
    code = textwrap.dedent(match.group())
    code = re.sub(r" *# doctest:.*", "", code)
    code = code.replace("<BLANKLINE>", "")
    return f"```pycon\n{code}\n```"

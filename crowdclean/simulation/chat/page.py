"""A worker's page as a chat model reads it: text, pictures, and the questions of its form.

All of it comes from the page's own HTML, so no task kind or modality needs a second description.
"""

import json
import re
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag

from crowdclean.simulation.chat.pictures import draw_picture
from crowdclean.simulation.chat.questions import Question, add_control

# What a page does not show at first, or has only for finding one's way around it.
_LEFT_OUT = (
    "[hidden], [type=hidden], [disabled], button, kbd, script, "
    ".buttons, .scripted, .narrow-only, details.whole"
)
_CONTROLS = "input, select, textarea"
_BLOCKS = (
    "p, div, section, fieldset, legend, label, summary, h1, h2, h3, h4, li, dt, dd, tr, figure"
)
_DOCUMENT_TEXT = "p.text"
_EMPHASIS = {"mark": "**", "s": "~~"}

# These stand for our own line breaks while the white space of the HTML is squeezed out.
_BREAK = "\0"
_BREAKS = re.compile(r"\s*\0[\s\0]*")


@dataclass
class Page:
    """One page.

    Attributes:
        text: What it says. Controls and pictures are named in square brackets where they stand.
        pictures: Its different pictures as `data:` addresses, in the order of their numbers.
        questions: What it asks, by the name of the form's field.
        action: The address to which its form is sent.
        hidden: The fields that the form sends by itself.
    """

    text: str = ""
    pictures: list[str] = field(default_factory=list)
    questions: dict[str, Question] = field(default_factory=dict)
    action: str = ""
    hidden: dict[str, list[str]] = field(default_factory=dict)


def read_page(html: str) -> Page:
    """Return what a page with one form shows and asks."""
    main = BeautifulSoup(html.replace(_BREAK, ""), "html.parser").main
    assert main and main.form
    page = Page(action=str(main.form["action"]))
    for control in main.form.select("[type=hidden]"):
        page.hidden.setdefault(str(control["name"]), []).append(str(control["value"]))
    for element in main.select(_LEFT_OUT):
        element.extract()

    _name_controls(main, page.questions)
    _number_pictures(main, page.pictures)
    page.text = _write_text(main)
    return page


def _name_controls(main: Tag, questions: dict[str, Question]) -> None:
    """Add each control to the questions, and put its field and its answers in its place."""
    controls = main.select(_CONTROLS)
    names = [add_control(questions, control) for control in controls]
    for control, answers in zip(controls, names, strict=True):
        offer = ", ".join(json.dumps(answer, ensure_ascii=False) for answer in answers)
        note = f" [{control['name']}: {offer or 'your own words'}] "
        label = control.find_parent("label")
        if control.get("type") == "radio" and label and not label.svg:
            label.string = note  # The answer's name is the label's text.
        else:
            control.replace_with(note)


def _number_pictures(main: Tag, pictures: list[str]) -> None:
    for drawing in main.select("svg:has(image)"):
        picture = draw_picture(drawing)
        if picture not in pictures:
            pictures.append(picture)
        number = pictures.index(picture) + 1
        drawing.replace_with(f" [image {number}: {drawing.get('aria-label', '')}] ")


def _write_text(main: Tag) -> str:
    for name, sign in _EMPHASIS.items():
        for element in main.select(name):
            element.string = sign + element.get_text() + sign
    for passage in main.select(_DOCUMENT_TEXT):
        lines = [f"> {line}" for line in passage.get_text().splitlines() if line.strip()]
        passage.string = _BREAK.join(lines)
    for cell in main.select("th, td"):
        cell.insert(0, " | ")
    for block in main.select(_BLOCKS):
        block.insert(0, _BREAK)
        block.append(_BREAK)

    squeezed = " ".join(main.get_text().split())
    return _BREAKS.sub("\n", squeezed).strip()

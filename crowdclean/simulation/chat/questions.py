"""The questions of a form, with the answers that its controls allow."""

from dataclasses import dataclass, field
from itertools import count

from bs4 import Tag


@dataclass
class Question:
    """One field of a form.

    Attributes:
        is_required: Whether it must be answered.
        takes_several: Whether it has tick boxes, so that the answer is a list.
        values: What the form sends for each answer, by the name under which people see it. A
            question without any takes free text.
        longest: The most characters of free text, if there is a limit.
    """

    is_required: bool = False
    takes_several: bool = False
    values: dict[str, str] = field(default_factory=dict)
    longest: int | None = None

    def offer(self, shown: str, value: str) -> str:
        """Add an answer and return its name, which is numbered if another looks the same."""
        name = shown
        numbers = count(2)
        while self.values.setdefault(name, value) != value:
            name = f"{shown} ({next(numbers)})"
        return name


def add_control(questions: dict[str, Question], control: Tag) -> list[str]:
    """Add an input, a menu or a text box to its question. Return the names of its answers."""
    question = questions.setdefault(str(control["name"]), Question())
    question.is_required |= control.has_attr("required")
    if control.name == "select":
        options = [option for option in control.select("option") if option["value"]]
        return [question.offer(_read_text(option), str(option["value"])) for option in options]

    value = str(control.get("value", ""))
    if control.get("type") == "radio":
        return [question.offer(_read_text(control.find_parent("label")) or value, value)]
    if control.get("type") == "checkbox":
        question.takes_several = True
        assert control.parent
        # A picture's region has no name in words, and goes by its concept's number.
        return [question.offer(_read_text(control.parent.select_one(".word")) or value, value)]
    if control.has_attr("maxlength"):
        question.longest = int(str(control["maxlength"]))
    return []


def _read_text(element: Tag | None) -> str:
    if element is None:
        return ""
    return " ".join(element.get_text().split())

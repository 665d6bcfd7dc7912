"""An explanation in words and marks that a lay person can read."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import jinja2
from markupsafe import Markup

from crowdclean.core.predicates import Predicate
from crowdclean.modalities.text.passages import Piece, excerpt, highlight
from crowdclean.rounds.job import Card, Reason
from crowdclean.settings import Wording
from crowdclean.settings.wording import fill


@dataclass(frozen=True)
class Clue:
    """One reason, ready to be shown."""

    feature: str
    phrase: str  # The word, or a statement such as "age is under 10".
    direction: str  # The class that it points to or away from.
    side: str  # "a" or "b": a colour and an underline. With two classes, each class always has the same.
    strength: int  # From 1 to 3, against the card's strongest reason.


@dataclass(frozen=True)
class View:
    """A card with its document. A text has passages; a table's row has cells."""

    label: str
    side: str
    clues: dict[str, Clue]
    passages: list[list[Piece]]
    whole: list[Piece]  # Empty if the passages already are the whole text.
    cells: dict[str, str]


def view_card(
    card: Card, document: Any, classes: Sequence[str], wording: Wording, *, whole: bool = True
) -> View:
    strongest = max((abs(reason.weight) for reason in card.reasons), default=1)
    own, other = ("b", "a") if len(classes) == 2 and card.label == classes[1] else ("a", "b")
    label, first, second = (wording.labels.get(name, name) for name in (card.label, *classes[:2]))
    clues = {}
    for reason in card.reasons:
        if reason.weight > 0:
            direction = fill(wording.supports, label=label)
        elif len(classes) == 2:
            direction = fill(wording.supports, label=second if own == "a" else first)
        else:
            direction = fill(wording.opposes, label=label)
        strength = 1 + sum(abs(reason.weight) > strongest * step for step in (1 / 3, 2 / 3))
        clues[reason.feature] = Clue(
            reason.feature,
            phrase(reason, wording),
            direction,
            own if reason.weight > 0 else other,
            strength,
        )
    if not isinstance(document, str):
        return View(
            card.label,
            own,
            clues,
            [],
            [],
            {str(name): "" if cell is None else str(cell) for name, cell in document.items()},
        )
    passages = excerpt(document, clues)
    is_whole = "".join(piece.text for piece in passages[0]) == document
    return View(
        label, own, clues, passages, [] if is_whole or not whole else highlight(document, clues), {}
    )


def phrase(reason: Reason, wording: Wording) -> str:
    by_op = {condition.op: condition for condition in reason.conditions}
    if len(reason.conditions) == 2 and by_op.keys() == {">=", "<"}:
        return fill(
            wording.between,
            feature=reason.feature,
            low=_write(by_op[">="]),
            high=_write(by_op["<"]),
        )
    texts = {
        "contains": wording.contains,
        "lacks": wording.lacks,
        "==": wording.equals,
        "!=": wording.differs,
        "<": wording.under,
        ">=": wording.at_least,
        "missing": wording.missing,
    }
    return (
        ", ".join(
            fill(texts[each.op], feature=each.feature, constant=_write(each))
            for each in reason.conditions
        )
        or reason.feature
    )


def _write(predicate: Predicate) -> str:
    return (
        f"{predicate.constant:.10g}"
        if isinstance(predicate.constant, float)
        else str(predicate.constant)
    )


@cache
def load_templates() -> jinja2.Environment:
    """The templates of the report, the dashboard and notebooks. They escape all that they are given."""
    loader = jinja2.PackageLoader("crowdclean.report", "templates")
    return jinja2.Environment(
        loader=loader,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )


def render_card(card: Card, document: Any, classes: Sequence[str], remark: str) -> Markup:
    """HTML that carries its own style, for a notebook."""
    view = view_card(card, document, classes, Wording())
    return Markup(
        load_templates().get_template("notebook.html").render(view=view, card=card, remark=remark)
    )

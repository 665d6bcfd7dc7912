"""What the task page and the worked example show. It holds no score, true label or document id."""

from functools import lru_cache
from itertools import groupby
from typing import Any

from flask import get_template_attribute
from markupsafe import Markup

from crowdclean import runner
from crowdclean.core.seeds import stream
from crowdclean.explainers.display import View, view_card
from crowdclean.modalities.text.passages import highlight
from crowdclean.rounds.job import Card
from crowdclean.settings import Arm
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, TaskRecord

_MOST_NAMED = 6  # Classes in the default question.


def write_question(study: StoredStudy) -> str:
    wording = study.settings.wording
    if len(study.classes) > _MOST_NAMED:
        return study.settings.question or fill(
            wording.default_question_of_many, number=len(study.classes)
        )
    names = ", ".join(wording.labels.get(name, name) for name in study.classes)
    return study.settings.question or fill(wording.default_question, classes=names)


def describe_example(study: StoredStudy) -> dict[str, Any]:
    wording = study.settings.wording
    if study.settings.data.table:
        return {
            "question": wording.table_example_question,
            "pieces": [],
            "keep": ([wording.table_example_keep], wording.table_example_keep_why),
            "veto": ([wording.table_example_veto], wording.table_example_veto_why),
        }
    return {
        "question": wording.example_question,
        "pieces": highlight(wording.example_text, {*wording.example_keep, *wording.example_veto}),
        "keep": (wording.example_keep, wording.example_keep_why),
        "veto": (wording.example_veto, wording.example_veto_why),
    }


def describe_task(study: StoredStudy, task: TaskRecord) -> dict[str, Any]:
    features = runner.read_sheet(study, task.model_id).features
    vetoes = frozenset(task.draft.get("vetoes", ()))
    context = {
        "task": task,
        "checks": runner.list_checks(study, task),
        "features": features,
        "vetoes": vetoes,
    }
    if study.settings.is_trust:
        return context | {"pairs": _pair_up(study, task)}
    # Most requests are first sights of a sheet, and rendering its documents is most of their work.
    render = _render_cards if vetoes else _render_untouched_cards
    return context | {"cards": render(study, task.model_id, vetoes)}


def _render_cards(study: StoredStudy, model_id: int, vetoes: frozenset[str]) -> list[Markup]:
    is_rule = _find_arm(study, model_id).explainer == "rules"
    macro = get_template_attribute("cards.html", "card")
    views = _view_cards(study, model_id)
    return [
        macro(study, card, view, number, len(views), vetoes, is_rule)
        for number, (card, view) in enumerate(views, 1)
    ]


_render_untouched_cards = lru_cache(maxsize=128)(_render_cards)


def _find_arm(study: StoredStudy, model_id: int) -> Arm:
    with study.read() as transaction:
        return study.settings.get_arm(transaction.models.get(model_id).arm)


def _view_cards(study: StoredStudy, model_id: int) -> list[tuple[Card, View]]:
    cards = runner.read_sheet(study, model_id).cards
    split = _find_arm(study, model_id).show
    with study.read() as transaction:
        contents = transaction.documents.read_contents(split, (card.document for card in cards))
    return [
        (card, view_card(card, contents[card.document], study.classes, study.settings.wording))
        for card in cards
    ]


def _pair_up(study: StoredStudy, task: TaskRecord) -> list[list[View]]:
    """For each document, the two models' views; documents and sides are in this task's own order."""
    sides = runner.order_sides(study, task)
    documents = groupby(_view_cards(study, task.model_id), lambda each: each[0].document)
    pairs = [
        [view for _, view in sorted(both, key=lambda each: sides.index(each[0].model))]
        for _, both in documents
    ]
    return [
        pairs[number]
        for number in stream(study.settings.seed, task.id, "order").permutation(len(pairs))
    ]

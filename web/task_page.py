"""What the instructions and the task page show. They hold no score, true label or document id."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from flask import get_template_attribute
from markupsafe import Markup

from crowdclean import runner
from crowdclean.core.documents import Document
from crowdclean.explainers.display import ShownExplanation, show_explanation
from crowdclean.modalities import Modality, get_modality
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Wording
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, TaskRecord
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.kind import Form, Layout

_MOST_NAMED_CLASSES = 6  # With more, the default question gives only their number.


@dataclass(frozen=True)
class StudyTexts:
    """The wording that depends on a study's classes, documents and kind of task."""

    question: str
    instructions: str
    for_modality: ModalityWording


@dataclass(frozen=True)
class SectionContext:
    """What the macro `section` of a task kind is given beside the explanations.

    Attributes:
        arm: The task's arm.
        content: What the whole task shows.
        wording: The study's wording.
        modality: The kind of documents.
        modality_wording: The wording for that kind.
        draft: The answers that the worker has saved so far, by form field.
        classes: The study's classes.
        number: The section's position on the page, from 1.
    """

    arm: Arm
    content: TaskContent
    wording: Wording
    modality: Modality
    modality_wording: ModalityWording
    draft: Form
    classes: tuple[str, ...]
    number: int


@lru_cache(maxsize=64)
def choose_texts(study: StoredStudy) -> StudyTexts:
    """Return the question, the instructions and the worked example of a study."""
    for_modality = get_modality(study.settings).choose_wording(study.settings.wording)
    instructions = get_task_kind(study.settings).choose_instructions(study.settings, for_modality)
    question = study.settings.question or _write_default_question(study)
    return StudyTexts(question, instructions, for_modality)


def describe_task(study: StoredStudy, task: TaskRecord) -> dict[str, Any]:
    """Return the values for the task kind's `task.html`."""
    task_kind = get_task_kind(study.settings)
    content = runner.read_content(study, task.model_id)
    layout = task_kind.lay_out(content, runner.get_task_seed(study, task))
    if any(task_kind.select_fields(task.draft).values()):
        sections = _render_sections(study, task.model_id, layout, task.draft)
    else:
        sections = _render_untouched_sections(study, task.model_id, layout)
    checks = runner.list_checks(study, task)
    return {"task": task, "content": content, "sections": sections, "checks": checks}


def _write_default_question(study: StoredStudy) -> str:
    wording = study.settings.wording
    if len(study.classes) > _MOST_NAMED_CLASSES:
        return fill(wording.default_question_of_many, number=len(study.classes))
    names = [wording.labels.get(name, name) for name in study.classes]
    return fill(wording.default_question, classes=", ".join(names))


@lru_cache(maxsize=128)
def _render_untouched_sections(study: StoredStudy, model_id: int, layout: Layout) -> list[Markup]:
    """Most requests are a worker's first sight of a task, and rendering it is most of the work."""
    return _render_sections(study, model_id, layout, {})


def _render_sections(
    study: StoredStudy, model_id: int, layout: Layout, draft: Form
) -> list[Markup]:
    content = runner.read_content(study, model_id)
    with study.read() as transaction:
        arm = study.settings.get_arm(transaction.models.get_in_arm(model_id).arm)
        ids = [explanation.document_id for explanation in content.explanations]
        documents = transaction.documents.read_documents(arm.show, ids)
    shown = _show_explanations(study, content, documents)

    modality = get_modality(study.settings)
    modality_wording = choose_texts(study).for_modality
    wording = study.settings.wording
    template = get_task_kind(study.settings).locate_template("section.html")
    render_section = get_template_attribute(template, "section")
    sections = []
    for number, positions in enumerate(layout, 1):
        heading = fill(modality_wording.progress, number=number, total=len(layout))
        context = SectionContext(
            arm, content, wording, modality, modality_wording, draft, study.classes, number
        )
        in_section = [shown[position] for position in positions]
        sections.append(render_section(context, in_section, heading))
    return sections


def _show_explanations(
    study: StoredStudy, content: TaskContent, documents: dict[str, Document]
) -> list[ShownExplanation]:
    wording = study.settings.wording
    modality = get_modality(study.settings)
    can_add = get_task_kind(study.settings).can_add_features(content)
    shown = []
    for explanation in content.explanations:
        document = documents[explanation.document_id]
        shown.append(
            show_explanation(
                explanation, document, modality, study.classes, wording, can_add=can_add
            )
        )
    return shown

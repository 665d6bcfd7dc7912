"""What the task page shows. It holds no score or document id."""

import secrets
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from flask import get_template_attribute, render_template
from markupsafe import Markup

from crowdclean import runner
from crowdclean.core.documents import Document
from crowdclean.core.seeds import derive_seed
from crowdclean.explainers.display import ShownExplanation, show_explanation
from crowdclean.modalities import Modality, get_modality
from crowdclean.modalities.modality import ModalityWording
from crowdclean.runner.merging import PROGRESS_FIELDS, Draft
from crowdclean.settings import Arm, Wording
from crowdclean.settings.staffing import count_most_tasks, keeps_to_one_arm
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, TaskRecord, Transaction
from crowdclean.tasks import get_task_kind
from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.kind import Form, Layout
from crowdclean.web.rounds import describe_task_round
from crowdclean.web.texts import StudyTexts, choose_texts


@dataclass(frozen=True)
class SectionContext:
    """What the macro `section` of a task kind is given beside the explanations.

    Attributes:
        arm: The task's arm.
        content: What the whole task shows.
        wording: That arm's wording.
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


class TaskCount(NamedTuple):
    """Which task this is, among those that the worker is shown.

    Attributes:
        number: Its position, from 1.
        total: The most that they can be shown.
    """

    number: int
    total: int


def describe_task(study: StoredStudy, task: TaskRecord, texts: StudyTexts) -> dict[str, Any]:
    """Return the values for the task kind's `task.html`."""
    task_kind = get_task_kind(study.settings)
    content = runner.read_part(study, task.model_id, task.part)
    layout = task_kind.lay_out(content, runner.get_task_seed(study, task))
    draft = Draft.load(task.draft)
    if task_kind.select_fields(draft.fields).keys() - PROGRESS_FIELDS:
        sections = _render_sections(study, task.model_id, task.part, layout, draft.fields)
    else:
        sections = _render_untouched_sections(study, task.model_id, task.part, layout)
    return {
        "task": task,
        "content": content,
        "is_last_part": runner.is_at_last_part(study, task),
        "may_be_new_to_arm": _may_be_new_to_arm(study, task),
        "instructions": _render_instructions(study, texts),
        "sections": sections,
        "checks": runner.list_checks(study, task),
        "count": _count_tasks(study, task),
        "draft": draft,
        "page_name": secrets.token_hex(8),
        "backup_key": _name_backup(study, task),
        **describe_task_round(study, task),
    }


def _may_be_new_to_arm(study: StoredStudy, task: TaskRecord) -> bool:
    if task.part > 1:
        return False
    return task.number == 1 or not keeps_to_one_arm(study.settings.arm, study.settings.crowd)


def _name_backup(study: StoredStudy, task: TaskRecord) -> str:
    """Names and numbers recur when a study is started afresh. Its secret does not."""
    return f"{study.name}/{derive_seed(study.secret, 'backup', task.id, task.part)}"


def _count_tasks(study: StoredStudy, task: TaskRecord) -> TaskCount:
    n_repeated = 0
    if task.number > 1 and study.settings.crowd.same_path:  # No other study repeats answers.
        with study.read() as transaction:
            n_repeated = transaction.tasks.count_repeated(task.worker_id)
    total = max(task.number, count_most_tasks(study.settings.arm, study.settings.crowd))
    return TaskCount(task.number - n_repeated, total - n_repeated)


@lru_cache(maxsize=256)
def _render_instructions(study: StoredStudy, texts: StudyTexts) -> Markup:
    html = render_template(
        "task_instructions.html",
        study=study,
        texts=texts,
        wording=texts.wording,
        modality=get_modality(study.settings, study.definitions),
        task_kind=get_task_kind(study.settings),
    )
    return Markup(html)


@lru_cache(maxsize=128)
def _render_untouched_sections(
    study: StoredStudy, model_id: int, part: int, layout: Layout
) -> list[Markup]:
    """Most requests are a worker's first sight of a task, and rendering it is most of the work."""
    return _render_sections(study, model_id, part, layout, {})


def _render_sections(
    study: StoredStudy, model_id: int, part: int, layout: Layout, draft: Form
) -> list[Markup]:
    content = runner.read_part(study, model_id, part)
    with study.read() as transaction:
        arm = study.settings.get_arm(transaction.models.get_in_arm(model_id).arm)
        documents = _read_documents(transaction, arm, content)
    shown = _show_explanations(study, arm, content, documents)

    modality = get_modality(study.settings, study.definitions)
    texts = choose_texts(study, arm.name)
    wording, modality_wording = texts.wording, texts.for_modality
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


def _read_documents(transaction: Transaction, arm: Arm, content: TaskContent) -> list[Document]:
    """Return the document of each explanation, from whichever split it is in."""
    ids = [explanation.document_id for explanation in content.explanations]
    splits = content.list_splits(arm)
    by_split = {split: transaction.documents.read_documents(split, ids) for split in set(splits)}
    return [by_split[split][document_id] for split, document_id in zip(splits, ids, strict=True)]


def _show_explanations(
    study: StoredStudy, arm: Arm, content: TaskContent, documents: list[Document]
) -> list[ShownExplanation]:
    wording = choose_texts(study, arm.name).wording
    modality = get_modality(study.settings, study.definitions)
    can_add = get_task_kind(study.settings).can_add_features(content)
    shown = []
    for explanation, document in zip(content.explanations, documents, strict=True):
        shown.append(
            show_explanation(
                explanation,
                document,
                modality,
                study.classes,
                wording,
                can_add=can_add,
                arm=arm,
            )
        )
    return shown

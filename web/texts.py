"""The wording, question and instructions that a worker reads, before and after they have an arm."""

from dataclasses import dataclass, replace
from functools import lru_cache

from crowdclean.modalities import get_modality
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Settings, Wording
from crowdclean.settings.conditions import Part
from crowdclean.settings.wording import fill
from crowdclean.storage import StoredStudy, WorkerRecord
from crowdclean.tasks.instructions import (
    open_with_common,
    select_example_texts,
    share_instructions,
    write_instructions,
)

_MOST_CLASSES_IN_SENTENCE = 6  # With more, their names follow the default question.


@dataclass(frozen=True, eq=False)  # Each is made once, so its identity can be a cache's key.
class StudyTexts:
    """The wording that depends on a study's classes, documents, kind of task and arm.

    Attributes:
        wording: Every text.
        question: What the classifier answers. It is empty while that depends on an arm to come.
        class_names: The classes to list after the question, if they are too many to stand in it.
        instructions: What workers read before the task.
        for_modality: The wording for the kind of documents.
        is_by_arm: Whether each arm has its own instructions and example, which open its task.
        hidden_in_example: What the worked example leaves out. One that the arms share shows
            nothing that any of them hides.
    """

    wording: Wording
    question: str
    class_names: list[str]
    instructions: str
    for_modality: ModalityWording
    is_by_arm: bool
    hidden_in_example: frozenset[Part]


def find_texts(study: StoredStudy, worker: WorkerRecord) -> StudyTexts:
    """Return the texts of the arm of a worker's latest task or, before any, the common ones."""
    if _has_own_wording(study):
        with study.read() as transaction:
            task = transaction.tasks.find_of_worker(worker.id)
            if task:
                return choose_texts(study, transaction.models.get_in_arm(task.model_id).arm)
    return _choose_common_texts(study)


@lru_cache(maxsize=256)
def choose_texts(study: StoredStudy, arm: str) -> StudyTexts:
    """Return what the workers of one arm read."""
    settings = study.settings.for_arm(arm)
    question, class_names = _write_question(settings, study.classes)
    is_by_arm = not share_instructions(study.settings)
    readers = [settings.get_arm(arm)] if is_by_arm else settings.arm
    return StudyTexts(
        wording=settings.wording,
        question=question,
        class_names=class_names,
        instructions=write_instructions(settings),
        for_modality=get_modality(settings).choose_wording(settings.wording),
        is_by_arm=is_by_arm,
        hidden_in_example=frozenset(part for reader in readers for part in reader.hidden),
    )


@lru_cache(maxsize=64)
def _choose_common_texts(study: StoredStudy) -> StudyTexts:
    """Return what holds for every arm, and nothing that would tell of one."""
    first, *others = (choose_texts(study, arm.name) for arm in study.settings.arm)
    wording = study.settings.wording
    if not first.is_by_arm:
        example = select_example_texts(first.wording)
        return replace(first, wording=wording.model_copy(update=example))

    instructions = open_with_common(wording, wording.instructions_follow)
    common = replace(first, wording=wording, instructions=instructions)
    for other in others:
        if (other.question, other.class_names) != (first.question, first.class_names):
            return replace(common, question="", class_names=[])
    return common


@lru_cache(maxsize=64)
def _has_own_wording(study: StoredStudy) -> bool:
    settings = study.settings
    for arm in settings.arm:
        if arm.question or settings.for_arm(arm.name).wording != settings.wording:
            return True
    return False


def _write_question(settings: Settings, classes: tuple[str, ...]) -> tuple[str, list[str]]:
    """Return the question, and the names of the classes that are to follow it."""
    if settings.question:
        return settings.question, []
    wording = settings.wording
    names = [wording.name_class(name) for name in classes]
    if len(names) > _MOST_CLASSES_IN_SENTENCE:
        return fill(wording.default_question_of_many, number=len(names)), names
    return fill(wording.default_question, classes=", ".join(names)), []

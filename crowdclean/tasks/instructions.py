"""Whether a study's arms share their instructions.

People read the instructions before they have an arm. So if those differ by arm, each arm's open
its task, and the page before it says only what holds for all.
"""

from crowdclean.core.errors import SettingsError
from crowdclean.modalities import get_modality
from crowdclean.settings import Settings, Wording
from crowdclean.tasks import get_task_kind


def write_instructions(settings: Settings) -> str:
    """Return what workers read before the task, given the settings of their arm."""
    modality_wording = get_modality(settings).choose_wording(settings.wording)
    own = get_task_kind(settings).choose_instructions(settings, modality_wording)
    return open_with_common(settings.wording, own)


def open_with_common(wording: Wording, instructions: str) -> str:
    """Return some instructions after those that the study has for all arms, if it has any."""
    return f"{wording.common_instructions}\n\n{instructions}".strip()


def select_example_texts(wording: Wording) -> dict[str, object]:
    """Return the texts of the worked examples, by their keys."""
    return {key: text for key, text in wording if "example_" in key}


def share_instructions(settings: Settings) -> bool:
    """Return whether every arm has the same instructions, question and worked example."""
    first, *others = (_gather_texts(settings.for_arm(arm.name)) for arm in settings.arm)
    return all(texts == first for texts in others)


def require_fair_quiz(settings: Settings) -> None:
    """Refuse a quiz that would turn people away over instructions that they have not been shown.

    Raises:
        SettingsError: The arms' instructions differ, and nothing takes their place before the quiz.
    """
    has_common_text = bool(settings.wording.common_instructions.strip())
    if settings.quiz and not has_common_text and not share_instructions(settings):
        raise SettingsError(
            "the arms' instructions differ, so people read them only after the quiz. Write what "
            "holds for all arms as common_instructions under [wording], and ask about that."
        )


def _gather_texts(settings: Settings) -> list[object]:
    wording = settings.wording
    default_question = [wording.default_question, wording.default_question_of_many, wording.labels]
    question = settings.question or default_question
    return [write_instructions(settings), question, select_example_texts(wording)]

"""Which texts an arm can word in its own way: those that nobody reads before they have an arm."""

from crowdclean.settings.section import Section
from crowdclean.settings.wording.notices import NoticeWording
from crowdclean.settings.wording.rounds import RoundWording
from crowdclean.settings.wording.stages import StageWording

_READ_AFTER_THE_TASK = {
    "survey_title",
    "survey",
    "survey_is_optional",
    "survey_after_saving",
    "code_comes_next",
    "done_title",
    "done",
}
_ON_COMMON_PAGES = {
    "language",
    "direction",
    "instructions_title",
    "common_instructions",
    "instructions_follow",
    *StageWording.model_fields,
    *NoticeWording.model_fields,
    *RoundWording.model_fields,
}
_COMMON_KEYS = _ON_COMMON_PAGES - _READ_AFTER_THE_TASK
_CHECK_KEY = "check_options"


def refuse_common_keys(own_wording: Section) -> None:
    """Refuse an arm's wording if it sets a text that all arms share.

    Raises:
        ValueError: It does. A validator turns that into a message.
    """
    common = sorted(own_wording.model_fields_set & _COMMON_KEYS)
    if common:
        raise ValueError(
            f"{common[0]} cannot differ by arm, because people can meet it before they have one. "
            "Move it to [wording]."
        )
    if _CHECK_KEY in own_wording.model_fields_set:
        raise ValueError(
            f"{_CHECK_KEY} cannot differ by arm, because all arms screen their workers alike. "
            "Move it to [wording]."
        )

"""Every word that a worker reads. A study can replace any of it, for another language too."""

from typing import Literal

from crowdclean.core.errors import suggest
from crowdclean.settings.wording.conditions import ConditionWording
from crowdclean.settings.wording.explanations import ExplanationWording
from crowdclean.settings.wording.label import LabelWording
from crowdclean.settings.wording.notices import NoticeWording
from crowdclean.settings.wording.placeholders import PLACEHOLDER, fill
from crowdclean.settings.wording.predict import PredictWording
from crowdclean.settings.wording.rate import RateWording
from crowdclean.settings.wording.rounds import RoundWording
from crowdclean.settings.wording.stages import StageWording
from crowdclean.settings.wording.tasks import TaskWording

__all__ = ["Wording", "fill"]


class Wording(
    NoticeWording,
    RoundWording,
    ConditionWording,
    ExplanationWording,
    LabelWording,
    PredictWording,
    RateWording,
    TaskWording,
    StageWording,
):
    """Plain text. A blank line starts a paragraph, and `{names}` are filled in.

    `labels` renames classes. A study stores all of its wording when it starts. After that, only
    the texts from `wait_title` to `busy` can change.
    """

    language: str = "en"
    direction: Literal["ltr", "rtl"] = "ltr"

    def check_placeholders(self) -> None:
        """Refuse a placeholder that the default lacks. If it has none, braces are plain text.

        Raises:
            ValueError: A text has one. A validator turns that into a message.
        """
        for key in self.model_fields_set:
            known = PLACEHOLDER.findall(str(Wording.model_fields[key].default))
            if not known:
                continue
            for name in PLACEHOLDER.findall(str(getattr(self, key))):
                if name not in known:
                    raise ValueError(
                        f"wording: {key} has no placeholder {{{name}}}. {suggest(name, known)}"
                    )

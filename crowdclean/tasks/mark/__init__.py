"""Marking: one team goes through the list of a model's features, for as many steps as it likes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.errors import SettingsError, SubmissionError
from crowdclean.core.votes import MARK_EVIDENCE, Decisions, Mark
from crowdclean.settings import Arm, Crowd, Recruitment, Settings
from crowdclean.tasks.clean import CleanTask
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.kind import FeatureFinder, Form, TaskSeed
from crowdclean.tasks.mark.batches import Batch, combine_marks

if TYPE_CHECKING:
    import pandas as pd

_EVIDENCE = {Mark.VETO: -MARK_EVIDENCE, Mark.ENDORSE: MARK_EVIDENCE}

# The keys of an arm that are about a tree of models or about pooling votes, and their only values.
_FIXED_KEYS = {
    "branches": (1,),
    "workers": 1,
    "aggregate": "majority",
    "control": None,
    "compare": None,
}


def _has_crowd(settings: Settings) -> bool:
    recruitment = settings.recruitment.model_copy(update={"public_url": None})
    is_recruited = recruitment.model_dump() != Recruitment().model_dump()
    is_checked = settings.crowd.model_dump() != Crowd().model_dump()
    return is_recruited or is_checked or bool(settings.quiz or settings.survey)


class MarkTask(CleanTask):
    """The task of `crowdclean clean`. Each batch of marks is one task, and one step of the arm.

    Nobody is given a task: `runner.marking` adds the step when its marks arrive. A step's model is
    trained on all marks up to that step, and not on its predecessor's decisions. So the newest can
    be trained first, and the steps of an excluded worker can be left out of the later ones.
    """

    name = "mark"
    form_fields = ("veto", "endorse", "keep")

    @override
    def check_settings(self, settings: Settings) -> None:
        arm, *others = settings.arm
        if others:
            raise SettingsError("a team marks one list, so the study has one arm. Remove the rest.")
        if _has_crowd(settings):
            raise SettingsError(
                "a team that marks a list is not recruited, checked or surveyed. Remove [crowd], "
                "[[quiz]], [[survey]] and all of [recruitment] but public_url."
            )
        for key, only_value in _FIXED_KEYS.items():
            if getattr(arm, key) != only_value:
                raise SettingsError(
                    f"arm {arm.name!r}: a mark task is one chain of steps, in which the latest "
                    f"mark wins. Remove {key}."
                )

    @override
    def prepare_contents(self, request: ContentRequest) -> list[CleanContent]:
        return []

    @override
    def read_form(
        self,
        content: CleanContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        if form.get(Mark.ENDORSE) and not content.can_endorse:
            raise SubmissionError("This study takes no endorsements. Send only vetoes.")
        known = find_features()
        marks: dict[str, Mark] = {}
        for mark in Mark:
            for feature in form.get(mark, ()):
                if feature not in known:
                    raise SubmissionError(
                        f"The model does not know {feature[:80]!r}, so a mark would change "
                        "nothing. None of these marks was stored. Send them again without it."
                    )
                if marks.setdefault(feature, mark) is not mark:
                    raise SubmissionError(f"{feature[:80]!r} is marked in two ways. Choose one.")
        if not marks:
            raise SubmissionError("Nothing is marked. Choose at least one entry of the list.")
        return Batch(marks).list_answers()

    @override
    def decide(
        self,
        arm: Arm,
        inherited: Decisions,
        submissions: Sequence[Submission],
        arm_submissions: Sequence[Submission],
        model_seed: tuple[str | int, ...],
    ) -> Decisions:
        marks = combine_marks(Batch.read(submission.answers) for submission in arm_submissions)
        return Decisions({feature: _EVIDENCE[mark] for feature, mark in marks.items()})

    @override
    def tabulate(self, evidence: Evidence) -> dict[str, pd.DataFrame]:
        from crowdclean.tasks.mark.summary import tabulate_marks

        return {"marks": tabulate_marks(evidence)}

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        from crowdclean.tasks.mark.summary import conclude

        return conclude(evidence)

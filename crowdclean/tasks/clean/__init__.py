"""Cleaning: workers cross out the features that should not matter, and the model is retrained."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.errors import SettingsError, SubmissionError
from crowdclean.core.votes import Decisions, Mark, Vote
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.tasks.clean.content import CleanContent
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.kind import FeatureFinder, Form, TaskKind, TaskSeed
from crowdclean.tasks.simulated_worker import SimulatedWorker

MARK = "mark"  # The question that is stored for each listed or added feature.
SEEN = "seen"  # The one that is stored instead, with "no", for a feature that was never in view.

# Far more than a person adds. Learning relevance takes memory by the square of the judged words.
MAX_ADDED = 500


class CleanTask(TaskKind[CleanContent]):
    """The task of section 6.3 of Ribeiro, Singh and Guestrin (2016).

    Where an arm allows it, workers can also endorse a feature: a listed one, or any other that
    one of the task's documents has.
    """

    name = "clean"
    content_type = CleanContent
    form_fields = ("veto", "endorse", "seen")
    retrains = True

    @override
    def check_settings(self, settings: Settings) -> None:
        for arm in settings.arm:
            if arm.compare:
                raise SettingsError(
                    f"arm {arm.name!r}: a cleaning task compares no models. "
                    'Add task = "trust", or remove compare.'
                )

    @override
    def prepare_contents(self, request: ContentRequest) -> list[CleanContent]:
        from crowdclean.tasks.clean.preparing import prepare_contents

        return prepare_contents(request)

    def all_can_endorse(self, settings: Settings) -> bool:
        """Return whether the workers of every arm have three answers.

        Only then can the instructions say so, as they may be read before a worker has an arm.
        """
        return all(arm.can_endorse for arm in settings.arm)

    @override
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        paragraphs = [modality_wording.instructions]
        if self.all_can_endorse(settings):
            paragraphs.append(modality_wording.endorse_instructions)
        paragraphs.append(modality_wording.mark_scope)
        return "\n\n".join(paragraph.strip() for paragraph in paragraphs)

    @override
    def can_add_features(self, content: CleanContent) -> bool:
        return content.can_endorse

    @override
    def read_form(
        self,
        content: CleanContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        if form.get("endorse") and not content.can_endorse:
            raise SubmissionError("This task takes no endorsements. Send only vetoes.")
        marks = content.read_marks(form)
        _refuse_unshown(form.get("veto", ()), content.features)
        if len(marks.added) > MAX_ADDED:
            raise SubmissionError(f"At most {MAX_ADDED} features can be added to one task.")
        if marks.added:
            _refuse_unshown(marks.added, find_features())

        mark_by_feature = dict.fromkeys(content.features, Mark.KEEP)
        mark_by_feature |= dict.fromkeys(marks.vetoed, Mark.VETO)
        mark_by_feature |= dict.fromkeys(marks.endorsed, Mark.ENDORSE)
        answers = []
        for feature, mark in mark_by_feature.items():
            if feature in marks.unseen:
                answers.append(Answer(SEEN, feature, "no"))
            else:
                answers.append(Answer(MARK, feature, mark.value))
        return answers

    @override
    def find_fault(self, answers: Sequence[Answer]) -> str | None:
        if all(answer.question == SEEN for answer in answers):
            return "no feature was ever in view"
        return None

    @override
    def simulate_form(
        self, content: CleanContent, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        form: dict[str, list[str]] = {"veto": [], "endorse": []}
        for feature in content.features:
            mark = worker.mark(feature)
            if mark is Mark.VETO or (mark is Mark.ENDORSE and content.can_endorse):
                form[mark].append(feature)
        return form

    @override
    def list_votes(self, submission: Submission) -> list[Vote]:
        votes = []
        for question, feature, mark in submission.answers:
            if question == MARK:
                votes.append(Vote(submission.worker, feature, str(mark)))
        return votes

    @override
    def decide(
        self,
        arm: Arm,
        inherited: Decisions,
        submissions: Sequence[Submission],
        arm_submissions: Sequence[Submission],
        model_seed: tuple[str | int, ...],
    ) -> Decisions:
        from crowdclean.tasks.clean.deciding import decide

        votes = self._pool_votes(submissions)
        arm_votes = self._pool_votes(arm_submissions)
        return decide(arm, inherited, votes, arm_votes, model_seed)

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        from crowdclean.tasks.clean.summary import conclude

        return conclude(evidence)

    def _pool_votes(self, submissions: Sequence[Submission]) -> list[Vote]:
        votes = []
        for submission in submissions:
            votes += self.list_votes(submission)
        return votes


def _refuse_unshown(features: Iterable[str], shown: Collection[str]) -> None:
    unshown = set(features).difference(shown)
    if unshown:
        raise SubmissionError(
            f"{min(unshown)[:80]!r} was not shown in this task. Vote only on what is shown."
        )

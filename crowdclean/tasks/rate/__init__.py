"""Rate: workers say whether they trust a model and why, before and after its explanations."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.errors import SettingsError, SubmissionError
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence, Findings, Sample
from crowdclean.tasks.kind import FeatureFinder, Form, Remark, TaskKind, TaskSeed
from crowdclean.tasks.rate.content import AFTER, BEFORE, HOW, NO, TRUST, WHY, YES, RateContent
from crowdclean.tasks.rate.simulating import simulate_form
from crowdclean.tasks.simulated_worker import SimulatedWorker

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.modalities.learner import TrainedModel

_ACCOUNTS = {
    (YES, YES): "trusted the model at both looks",
    (YES, NO): "trusted the model at the first look, but not at the second",
    (NO, YES): "trusted the model at the second look, but not at the first",
    (NO, NO): "trusted the model at neither look",
}


class RateTask(TaskKind[RateContent]):
    """The task of section 6.4 of Ribeiro, Singh and Guestrin (2016).

    Its two parts are two looks at the same predictions, with the same questions.
    """

    name = "rate"
    content_type = RateContent
    form_fields = (TRUST, WHY, HOW)
    retrains = False
    needs_ood = False
    n_parts = 2
    free_text = (WHY, HOW)
    simulated_rule = (
        "each has a bar of their own, which the share of right answers must pass or, once there "
        "are explanations, the share of their weight on clues that should matter"
    )

    @override
    def check_settings(self, settings: Settings) -> None:
        if settings.crowd.tasks > 1:
            raise SettingsError(
                "crowd.tasks: a person can do only one rate task, because they would begin a "
                "second one having seen explanations. Remove tasks."
            )
        for arm in settings.arm:
            _check_arm(arm)

    @override
    def assess_model(self, arm: Arm, train: Callable[[], TrainedModel]) -> list[Remark]:
        from crowdclean.tasks.rate.preparing import assess_supply

        return assess_supply(arm, train())

    @override
    def prepare_contents(self, request: ContentRequest) -> list[RateContent]:
        from crowdclean.tasks.rate.preparing import prepare_contents

        return prepare_contents(request)

    @override
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        return settings.wording.rate_instructions

    @override
    def show_part(self, content: RateContent, part: int) -> RateContent:
        if part > 1:
            return content
        predictions = []
        for explanation in content.explanations:
            predictions.append(Explanation(explanation.label, document_id=explanation.document_id))
        return replace(content, explanations=tuple(predictions), look=BEFORE)

    @override
    def read_form(
        self,
        content: RateContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        chosen = list(form.get(TRUST, ()))
        if chosen not in ([YES], [NO]):
            raise SubmissionError(f"Answer {TRUST!r} with either {YES!r} or {NO!r}.")
        answers = [Answer(TRUST, content.look, chosen[0])]
        for question in self.free_text:
            answers.append(Answer(question, content.look, _read_text(form.get(question, ()))))
        return answers

    @override
    def simulate_form(
        self, content: RateContent, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        return simulate_form(content, worker, task_seed)

    @override
    def recount_answers(self, content: RateContent, submission: Submission) -> str:
        given = {item: value for question, item, value in submission.answers if question == TRUST}
        return _ACCOUNTS[str(given[BEFORE]), str(given[AFTER])]

    @override
    def tabulate(self, evidence: Evidence) -> dict[str, pd.DataFrame]:
        from crowdclean.tasks.rate import tables

        return {
            "rate": tables.tabulate_arms(evidence),
            "rate_comparisons": tables.tabulate_comparisons(evidence),
            "ratings": tables.tabulate_ratings(evidence),
        }

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        from crowdclean.tasks.rate.summary import conclude

        return conclude(evidence)

    @override
    def list_findings(self, evidence: Evidence) -> Findings:
        from crowdclean.tasks.rate.planning import list_findings

        return list_findings(evidence)

    @override
    def take_sample(self, evidence: Evidence) -> Sample:
        from crowdclean.tasks.rate.planning import take_sample

        return take_sample(evidence)


def _check_arm(arm: Arm) -> None:
    if arm.compare:
        raise SettingsError(f"arm {arm.name!r}: a rate task shows one model. Remove compare.")
    if arm.pick != "random":
        raise SettingsError(
            f"arm {arm.name!r}: a rate task draws its documents by lot, so that explanations have "
            "no part in the first look. Remove pick. To show more mistakes, raise mistakes."
        )
    if arm.n_mistakes > arm.documents:
        raise SettingsError(
            f"arm {arm.name!r}: mistakes is {arm.mistakes}, but a task has only {arm.documents} "
            "documents. Lower mistakes, or raise documents."
        )


def _read_text(values: Sequence[str]) -> str:
    """A browser counts a line's end as one character, and sends two. PostgreSQL takes no NUL."""
    text = "\n\n".join(values).replace("\r\n", "\n").replace("\0", "")
    return text.strip()[: RateContent.longest_text]

"""Trust: workers see two models' explanations, and choose the one that they expect to do better."""

from __future__ import annotations

from typing import TYPE_CHECKING

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.errors import SettingsError, SubmissionError, suggest
from crowdclean.core.seeds import derive_seed, make_rng
from crowdclean.core.values import UNCLEANED
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence, Findings, Sample
from crowdclean.tasks.kind import FeatureFinder, Form, Layout, TaskKind, TaskSeed
from crowdclean.tasks.simulated_worker import SimulatedWorker, measure_share
from crowdclean.tasks.trust.content import CHOICE, TrustContent

if TYPE_CHECKING:
    import pandas as pd


class TrustTask(TaskKind[TrustContent]):
    """The task of section 6.2 of Ribeiro, Singh and Guestrin (2016).

    The form holds the chosen side, 0 or 1, so that the page never names a model.
    """

    name = "trust"
    content_type = TrustContent
    form_fields = ("trust",)
    retrains = False

    @override
    def check_settings(self, settings: Settings) -> None:
        trained = [UNCLEANED, *(gold.name for gold in settings.trained_gold)]
        for arm in settings.arm:
            _check_arm(arm, trained)

    @override
    def prepare_contents(self, request: ContentRequest) -> list[TrustContent]:
        from crowdclean.tasks.trust.preparing import prepare_contents

        return prepare_contents(request)

    @override
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        return settings.wording.trust_instructions

    @override
    def lay_out(self, content: TrustContent, task_seed: TaskSeed) -> Layout:
        left, right = map(content.models.index, _order_sides(content, task_seed))
        n_documents = len(content.explanations) // 2
        documents = make_rng(*task_seed, "order").permutation(n_documents).tolist()
        return tuple((2 * document + left, 2 * document + right) for document in documents)

    @override
    def name_explained(self, content: TrustContent, position: int) -> str:
        return content.models[position % 2]

    @override
    def read_form(
        self,
        content: TrustContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        chosen = list(form.get("trust", ()))
        if chosen not in (["0"], ["1"]):
            raise SubmissionError("Choose one of the two models.")
        model = _order_sides(content, task_seed)[int(chosen[0])]
        return [Answer(CHOICE, "", model)]

    @override
    def simulate_form(
        self, content: TrustContent, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        chosen = _simulate_choice(content, worker)
        side = _order_sides(content, task_seed).index(chosen)
        return {"trust": [str(side)]}

    @override
    def recount_answers(self, content: TrustContent, submission: Submission) -> str:
        chosen = submission.answers[0].value
        (other,) = set(content.models) - {chosen}
        return f"chose “{chosen}” over “{other}”"

    @override
    def list_reasons(self, content: TrustContent) -> dict[str, list[str]]:
        reasons: dict[str, list[str]] = {}
        for model in content.models:
            features: set[str] = set()
            for explanation in content.get_explanations(model):
                features.update(explanation.weights)
            for feature in features:
                reasons.setdefault(feature, []).append(model)
        return reasons

    @override
    def tabulate(self, evidence: Evidence) -> dict[str, pd.DataFrame]:
        from crowdclean.tasks.trust.summary import tabulate_choices

        return {"trust": tabulate_choices(evidence)}

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        from crowdclean.tasks.trust.summary import conclude

        return conclude(evidence)

    @override
    def list_findings(self, evidence: Evidence) -> Findings:
        from crowdclean.tasks.trust.summary import list_findings

        return list_findings(evidence)

    @override
    def take_sample(self, evidence: Evidence) -> Sample | None:
        from crowdclean.tasks.trust.summary import take_sample

        return take_sample(evidence)


def _check_arm(arm: Arm, trained: list[str]) -> None:
    if not arm.compare:
        raise SettingsError(
            f"arm {arm.name!r}: a trust task needs two models. "
            'Add compare = ["uncleaned", "a gold name"].'
        )
    if arm.compare[0] == arm.compare[1]:
        raise SettingsError(
            f"arm {arm.name!r}: a trust arm has two different models. Check compare."
        )
    for name in arm.compare:
        if name not in trained:
            raise SettingsError(
                f"arm {arm.name!r}: compare: {name!r} is not a trained model. "
                f"{suggest(name, trained)}"
            )


def _order_sides(content: TrustContent, task_seed: TaskSeed) -> list[str]:
    """Return the two models, left and then right, by lot."""
    return sorted(content.models, key=lambda model: derive_seed(*task_seed, model))


def _simulate_choice(content: TrustContent, worker: SimulatedWorker) -> str:
    """Choose the model that puts more of its weight on features that the worker would keep."""
    kept = worker.find_kept(content.explanations)

    def rate(model: str) -> tuple[float, float]:
        tie_break = worker.rng.random()
        if worker.is_spammer:
            return 0, tie_break
        return measure_share(content.get_explanations(model), kept), tie_break

    return max(content.models, key=rate)

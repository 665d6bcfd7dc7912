"""Predict: workers study a model's answers, and say what it will answer on new documents."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.documents import TEST
from crowdclean.core.errors import SettingsError
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.settings.staffing import count_most_tasks
from crowdclean.tasks.choices import read_choice
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence, Findings, Sample
from crowdclean.tasks.kind import FeatureFinder, Form, Remark, TaskKind, TaskSeed
from crowdclean.tasks.predict.content import GUESS, NewDocument, PredictContent
from crowdclean.tasks.simulated_worker import SimulatedWorker

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.modalities.learner import TrainedModel


class PredictTask(TaskKind[PredictContent]):
    """Forward simulation (Doshi-Velez and Kim 2017), balanced as by Hase and Bansal (2020).

    The field "guess-1" holds the guess for the first new document, as a position in the classes.
    """

    name = "predict"
    content_type = PredictContent
    form_fields = (GUESS,)
    retrains = False
    needs_ood = False
    simulated_rule = (
        "they add up the clues listed for their examples or, where those do not decide, follow the "
        "most similar example"
    )

    @override
    def check_settings(self, settings: Settings) -> None:
        if len({arm.balance for arm in settings.arm}) > 1:
            raise SettingsError(
                "arms that differ in balance ask questions of different difficulty, so their "
                "shares cannot be compared. Give every arm the same balance."
            )
        for arm in settings.arm:
            _check_arm(arm, settings)

    @override
    def assess_model(self, arm: Arm, train: Callable[[], TrainedModel]) -> list[Remark]:
        from crowdclean.tasks.predict.supply import assess_supply

        return assess_supply(train(), arm)

    @override
    def prepare_contents(self, request: ContentRequest) -> list[PredictContent]:
        from crowdclean.tasks.predict.preparing import prepare_contents

        return prepare_contents(request)

    @override
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        return settings.wording.predict_instructions

    @override
    def list_shown_splits(self, arm: Arm) -> list[str]:
        return [arm.show, TEST]

    @override
    def read_form(
        self,
        content: PredictContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        answers = []
        for number, document in enumerate(content.new_documents, 1):
            field = f"{GUESS}-{number}"
            chosen = read_choice(form, field, content.classes, about=f"new case {number}")
            answers.append(Answer(GUESS, document.id, chosen))
        return answers

    @override
    def simulate_form(
        self, content: PredictContent, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        form = {}
        for number, document in enumerate(content.new_documents, 1):
            guess = _simulate_guess(document, content.classes, worker)
            form[f"{GUESS}-{number}"] = [str(content.classes.index(guess))]
        return form

    @override
    def recount_answers(self, content: PredictContent, submission: Submission) -> str:
        guesses = {answer.item: answer.value for answer in submission.answers}
        n_right = sum(guesses[new.id] == new.prediction for new in content.new_documents)
        return f"guessed {n_right} of the model's {len(guesses)} answers"

    @override
    def tabulate(self, evidence: Evidence) -> dict[str, pd.DataFrame]:
        from crowdclean.tasks.predict.tables import tabulate

        shares, comparisons, guesses = tabulate(evidence)
        return {"predict": shares, "predict_comparisons": comparisons, "guesses": guesses}

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        from crowdclean.tasks.predict.summary import conclude

        return conclude(evidence)

    @override
    def list_findings(self, evidence: Evidence) -> Findings:
        from crowdclean.tasks.predict.tables import tabulate

        tables = tabulate(evidence)
        measures = tables.shares.assign(round=1)[["arm", "round", "share_right"]]
        return Findings(measures, tables.comparisons.assign(round=1))

    @override
    def take_sample(self, evidence: Evidence) -> Sample:
        from crowdclean.tasks.predict.sample import take_sample

        return take_sample(evidence)


def _check_arm(arm: Arm, settings: Settings) -> None:
    if arm.compare:
        raise SettingsError(f"arm {arm.name!r}: a predict task has one model. Remove compare.")
    can_meet_again = count_most_tasks(settings.arm, settings.crowd) > 1
    if arm.show == TEST and can_meet_again:
        raise SettingsError(
            f'arm {arm.name!r}: with show = "test", a worker could study a document in one task '
            "and be asked about it in the next. Remove show, or same_arm under [crowd]."
        )


def _simulate_guess(
    document: NewDocument, classes: tuple[str, ...], worker: SimulatedWorker
) -> str:
    """Take a class that the examples suggest or, with the chance `error`, any other."""

    def draw(options: tuple[str, ...]) -> str:
        return options[worker.rng.integers(len(options))]

    if worker.is_spammer:
        return draw(classes)
    guess = draw(document.suggested)
    if worker.rng.random() < worker.error:
        return draw(tuple(name for name in classes if name != guess))
    return guess

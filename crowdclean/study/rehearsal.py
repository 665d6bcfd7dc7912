"""Training the models that need no votes before a study starts, to meet their faults early."""

import logging
from collections.abc import Callable
from functools import partial

import numpy as np

from crowdclean.core.errors import CrowdcleanError, ModelError
from crowdclean.core.threads import one_thread
from crowdclean.core.time_limit import TimeLimit, TimeLimitError
from crowdclean.core.values import Scores
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.own_sources import require_all_code_recorded
from crowdclean.settings import Gold
from crowdclean.settings.model import MODEL_KINDS
from crowdclean.study.arm_trials import assess_models, try_arm
from crowdclean.study.gold import require_sound_definition
from crowdclean.study.prepared import Evaluation, PreparedStudy

logger = logging.getLogger(__name__)

_RANDOMNESS_WARNING = (
    "Trained twice on the same documents, the model gave different predictions: it draws random "
    "numbers that the study's seed does not reach. Its scores then partly show chance, and a model "
    "that is exported or replayed will not be the one that was scored. "
    "Give it a random_state parameter, and draw from that alone."
)


def rehearse(prepared: PreparedStudy) -> None:
    """Refuse a new study whose model or gold standards are at fault, and log any warning.

    What the reader of its files had to guess is logged too, for those who skip `check`.

    Raises:
        CrowdcleanError: As for `Rehearsal`.
    """
    guesses = [note.text for note in prepared.dataset.notes if note.is_guess]
    for warning in [*guesses, *Rehearsal(prepared).warnings]:
        logger.warning("%s: %s", prepared.settings.name, warning)


class Rehearsal:
    """What training shows of a study that has not started. Each model has the study's time limit.

    Attributes:
        warnings: What the researcher should know, though the study can run.
        facts: What else `check` says of the models, for this kind of task.
        gold_scores: The scores of each gold standard that is a model, by its name.

    Raises:
        CrowdcleanError: The model cannot be trained or does not suit the task, an arm's own
            explainer fails, or a gold standard cannot be trained or changes nothing.
    """

    def __init__(self, prepared: PreparedStudy) -> None:
        self._prepared = prepared
        self._evaluations: dict[str, Evaluation] = {}
        self.warnings: list[str] = []
        for part in prepared.split_by_model():
            self.warnings += self._try_model(part)
        for arm in prepared.settings.arm:
            self.warnings += try_arm(prepared, arm)
        remarks = assess_models(prepared)
        self.facts = [remark.text for remark in remarks if not remark.is_warning]
        self.warnings += [remark.text for remark in remarks if remark.is_warning]
        self.gold_scores: dict[str, Scores] = {}
        for gold in prepared.settings.trained_gold:
            self.gold_scores[gold.name] = self._try_gold(gold)

    def _try_model(self, part: PreparedStudy) -> list[str]:
        """If the model is an arm's own, each warning and error names that arm."""
        arm = self._prepared.settings.get_arm(part.settings.arm[0].name)
        if arm.model is None:
            return self._train_twice(part)
        try:
            warnings = self._train_twice(part)
        except ModelError as error:
            raise type(error)(f"arm {arm.name!r}: {error}") from error
        return [f"The arm {arm.name!r}: {warning}" for warning in warnings]

    def _train_twice(self, part: PreparedStudy) -> list[str]:
        """A researcher's own model or arguments show their faults only in training."""
        model = part.settings.model
        if model.kind in MODEL_KINDS and not model.params:
            return []
        first = self._evaluate_uncleaned(part)
        if model.kind in MODEL_KINDS:
            return []
        require_all_code_recorded(self._prepared.settings, self._prepared.folder)
        second = self._evaluate(part.train_uncleaned, "the uncleaned model")
        return [] if _predict_alike(first, second) else [_RANDOMNESS_WARNING]

    def _evaluate_uncleaned(self, part: PreparedStudy) -> Evaluation:
        arm = part.settings.arm[0].name
        if arm not in self._evaluations:
            self._evaluations[arm] = self._evaluate(part.train_uncleaned, "the uncleaned model")
        return self._evaluations[arm]

    def _try_gold(self, gold: Gold) -> Scores:
        uncleaned = self._evaluate_uncleaned(self._prepared.split_by_model()[0])
        subject = f"the gold standard {gold.name!r}"
        try:
            require_sound_definition(gold, self._prepared.dataset, self._prepared.learner)
            evaluation = self._evaluate(partial(self._train_gold, gold), subject)
        except TimeLimitError:
            raise
        except CrowdcleanError as error:
            raise type(error)(f"gold {gold.name!r}: {error}") from error
        if _predict_alike(evaluation, uncleaned):
            raise ModelError(
                f"gold {gold.name!r}: it changes nothing, since its model gives every held-out "
                "document the same probabilities as the uncleaned one. "
                "Have it take out something that the model uses, or remove it."
            )
        return evaluation.scores

    def _train_gold(self, gold: Gold) -> TrainedModel:
        model = self._prepared.train_gold(gold.name)
        if model.is_empty:
            raise ModelError("it leaves the model nothing to learn from. Have it take out less.")
        return model

    def _evaluate(self, train: Callable[[], TrainedModel], subject: str) -> Evaluation:
        def train_and_evaluate() -> Evaluation:
            with one_thread():
                return self._prepared.evaluate(train())

        limit = TimeLimit(self._prepared.settings.training_minutes, subject)
        return limit.call(train_and_evaluate)


def _predict_alike(first: Evaluation, second: Evaluation) -> bool:
    for split, probabilities in first.probabilities.items():
        if not np.allclose(probabilities, second.probabilities[split], rtol=0, atol=1e-9):
            return False
    return True

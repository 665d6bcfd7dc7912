"""A stand-in for a person, who keeps the features on one list and makes mistakes."""

from collections.abc import Collection, Mapping, Sequence

from crowdclean.core.seeds import derive_seed, make_rng
from crowdclean.core.votes import Mark
from crowdclean.explainers.explanation import Explanation
from crowdclean.settings import Settings
from crowdclean.tasks.content import TaskContent

_SPAMMER_ERROR = 0.5
_MISJUDGED_ERROR = 0.9
_N_SEEDS = 2**32  # `derive_seed` is spread evenly below this.

_SECONDS_A_FEATURE = 2.16  # The paper's workers took 3.6 minutes for 100 words.
_FEATURES_A_BARE_DOCUMENT = 5  # A document with no list takes as long to read as so many.
_PACE_SIGMA = 0.3
_PACE_MU = -0.045  # This is -sigma² / 2, which gives the log-normal pace a mean of 1.
_SPAMMER_SPEED = 4


class SimulatedWorker:
    """One worker who behaves as the `[simulate]` section says.

    The worker's traits and answers follow from the study's seed and the worker's number. They
    are drawn from random streams, so the order of the calls matters.

    Attributes:
        settings: The settings as they hold in the arm of the worker's task.
        relevant: The features that a worker who makes no mistakes keeps.
        truth: For a label task, each document's true class by its id.
        rng: The worker's own random stream.
        is_spammer: Whether the worker hurries and answers at random.
        drops_out: Whether the worker takes a task and leaves without submitting it.
        error: The worker's own chance of a wrong vote on an ordinary feature.
        unsure: The worker's own chance of leaving a feature unmarked.
    """

    def __init__(self, settings: Settings, relevant: Collection[str], number: int) -> None:
        self.rng = make_rng(settings.seed, "worker", number)
        self._trait_draws = self.rng.random(3)
        # Doubt has a stream of its own, so that `unsure` changes none of the worker's opinions.
        self._doubts = make_rng(settings.seed, "doubts", number)
        self._doubt_draw = self._doubts.uniform(-1, 1)
        self.enter_arm(settings, relevant)

    def enter_arm(
        self, settings: Settings, relevant: Collection[str], truth: Mapping[str, str] | None = None
    ) -> None:
        """Behave from now on as one of an arm's crowd, given the settings of `Settings.for_arm`.

        The worker stays the same person: one who is careless for one crowd is so for any.
        """
        self.settings = settings
        self.relevant = relevant
        self.truth = truth or {}

        crowd = settings.simulate
        spam_draw, dropout_draw, skill_draw = self._trait_draws
        self.is_spammer = spam_draw < crowd.spammers
        self.drops_out = dropout_draw < crowd.dropouts
        deviation = crowd.skill_spread * (2 * skill_draw - 1)
        self.error: float = crowd.error * (1 + deviation)
        room = min(crowd.unsure, 1 - crowd.unsure)
        self.unsure = crowd.unsure + room * crowd.unsure_spread * self._doubt_draw

    def mark(self, feature: str) -> Mark:
        """Return what the worker does with a feature if they may endorse it or cross it out."""
        would_keep = self.keeps(feature)
        if not self.is_spammer and self._doubts.random() < self.unsure:
            return Mark.KEEP
        return Mark.ENDORSE if would_keep else Mark.VETO

    def keeps(self, feature: str) -> bool:
        """Return whether the worker keeps the feature. Each call is a new chance to err."""
        is_relevant = feature in self.relevant
        if self.rng.random() < self._choose_error(feature):
            return not is_relevant
        return is_relevant

    def label(self, document_id: str, classes: Sequence[str]) -> str:
        """Return a document's true class or, with the chance `error`, any other."""
        true_class = self.truth[document_id]
        if self.rng.random() >= self.error:
            return true_class
        others = [name for name in classes if name != true_class]
        return others[self.rng.integers(len(others))]

    def find_kept(self, explanations: Sequence[Explanation]) -> set[str]:
        """Return those of the explanations' features that the worker keeps, judging each once."""
        features: set[str] = set()
        for explanation in explanations:
            features.update(explanation.weights)
        return {feature for feature in sorted(features) if self.keeps(feature)}

    def answer_checks(self, asked: Sequence[str]) -> list[str]:
        """Return an answer to each attention check, given the options that the checks ask for.

        Only spammers fail. They guess among the options, and a wrong guess is an empty string.
        """
        if not self.is_spammer:
            return list(asked)
        chance = 1 / len(self.settings.wording.check_options)
        answers = []
        for option in asked:
            if self.rng.random() < chance:
                answers.append(option)
            else:
                answers.append("")
        return answers

    def draw_seconds(self, content: TaskContent) -> float:
        """Return the time that the worker spends on a task, which grows with the features shown.

        Spammers hurry. Everyone else takes longer than the study's `min_seconds`.
        """
        n_features = 0
        for explanation in content.explanations:
            n_features += len(explanation.weights) or _FEATURES_A_BARE_DOCUMENT
        pace = self.rng.lognormal(_PACE_MU, _PACE_SIGMA)
        seconds = _SECONDS_A_FEATURE * n_features * pace
        if self.is_spammer:
            return seconds / _SPAMMER_SPEED
        return max(seconds, self.settings.crowd.min_seconds + 1)

    def _choose_error(self, feature: str) -> float:
        if self.is_spammer:
            return _SPAMMER_ERROR
        # The draw leaves out the worker's number, so that everyone misjudges the same features.
        draw = derive_seed(self.settings.seed, "misjudged", feature)
        if draw < self.settings.simulate.misjudged * _N_SEEDS:
            return _MISJUDGED_ERROR
        return self.error


def measure_share(explanations: Sequence[Explanation], features: Collection[str]) -> float:
    """Return the share of the explanations' absolute weight that lies on these features."""
    total = on_features = 0.0
    for explanation in explanations:
        for feature, weight in explanation.weights.items():
            total += abs(weight)
            if feature in features:
                on_features += abs(weight)
    return on_features / total if total else 0.0

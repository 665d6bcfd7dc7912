"""How a simulated worker judges. They keep the words of one list, with mistakes."""

from collections.abc import Collection, Sequence

from crowdclean.core.seeds import derive_seed, stream
from crowdclean.settings import Settings
from crowdclean.tasks.content import TaskContent

_MISJUDGED_ERROR = 0.9
_SECONDS_A_WORD = 2.16  # The paper's workers took 3.6 minutes for 100 words.


class SimulatedWorker:
    """Their traits and every vote follow from the study's seed and their number."""

    def __init__(self, settings: Settings, relevant: Collection[str], number: int) -> None:
        self.settings = settings
        self.relevant = relevant
        crowd = settings.simulate
        self.rng = stream(settings.seed, "worker", number)
        spam, leave, skill = self.rng.random(3)
        self.is_spammer = spam < crowd.spammers
        self.drops_out = leave < crowd.dropouts
        self.error = crowd.error * (1 + crowd.skill_spread * (2 * skill - 1))

    def keeps(self, feature: str) -> bool:
        error = self.error
        if self.is_spammer:
            error = 0.5
        elif (
            derive_seed(self.settings.seed, "misjudged", feature)
            < self.settings.simulate.misjudged * 2**32
        ):
            error = _MISJUDGED_ERROR
        return (feature in self.relevant) != bool(self.rng.random() < error)

    def answer_checks(self, asked: Sequence[str]) -> list[str]:
        n_options = len(self.settings.wording.check_options)
        return [
            option if not self.is_spammer or self.rng.random() < 1 / n_options else ""
            for option in asked
        ]

    def measure_seconds(self, content: TaskContent) -> float:
        """The time for a task. Spammers hurry; others take at least as long as the study demands."""
        usual = (
            _SECONDS_A_WORD
            * sum(len(explanation.weights) for explanation in content.explanations)
            * self.rng.lognormal(-0.045, 0.3)
        )
        return usual / 4 if self.is_spammer else max(usual, self.settings.crowd.min_seconds + 1)

"""How a simulated worker judges. They keep the words of one list, with mistakes."""

from collections.abc import Collection, Sequence

from crowdclean.core.seeds import derive_seed, stream
from crowdclean.rounds.job import Sheet
from crowdclean.settings import Settings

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

    def choose_vetoes(self, sheet: Sheet) -> list[str]:
        """The words to cross out; in a trust task, the model that puts less of its weight on words they would keep."""
        if not self.settings.is_trust:
            return [feature for feature in sheet.features if not self.keeps(feature)]
        kept = {
            feature: self.keeps(feature)
            for feature in sorted({r.feature for card in sheet.cards for r in card.reasons})
        }

        def rate(model: str) -> tuple[float, float]:
            reasons = [
                reason for card in sheet.cards if card.model == model for reason in card.reasons
            ]
            sensible = sum(abs(r.weight) for r in reasons if kept[r.feature]) / sum(
                abs(r.weight) for r in reasons
            )
            return 0 if self.is_spammer else sensible, self.rng.random()

        return [min(sheet.features, key=rate)]

    def answer_checks(self, asked: Sequence[str]) -> list[str]:
        n_options = len(self.settings.wording.check_options)
        return [
            option if not self.is_spammer or self.rng.random() < 1 / n_options else ""
            for option in asked
        ]

    def measure_seconds(self, sheet: Sheet) -> float:
        """The time for a task. Spammers hurry; others take at least as long as the study demands."""
        usual = (
            _SECONDS_A_WORD
            * sum(len(card.reasons) for card in sheet.cards)
            * self.rng.lognormal(-0.045, 0.3)
        )
        return usual / 4 if self.is_spammer else max(usual, self.settings.crowd.min_seconds + 1)

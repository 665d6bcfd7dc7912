"""Which features a path's next workers should be asked about, for the first time or again."""

from scipy.special import expit

from crowdclean.core.votes import KEEP_EVIDENCE, MARK_EVIDENCE
from crowdclean.modalities.learner import TrainedModel


class Doubts:
    """What one model's votes leave open.

    Args:
        model: The model whose children will ask their workers.
        can_endorse: Whether those workers have three answers.
    """

    def __init__(self, model: TrainedModel, *, can_endorse: bool) -> None:
        self._decisions = model.decisions
        self._can_endorse = can_endorse
        self._guesses: dict[str, float] = {}
        if model.weighting.guesses is not None:
            guesses = model.weighting.guesses.tolist()
            self._guesses = dict(zip(model.learner.features, guesses, strict=True))

    def list_doubted_vetoes(self) -> list[str]:
        """Return the features that one mark vetoed, although the other votes speak for them."""
        doubted = []
        for feature in self._decisions.vetoed:
            if not self._is_settled(feature) and self._guesses.get(feature, 0) > 0:
                doubted.append(feature)
        return doubted

    def measure_urgency(self, feature: str) -> float:
        """Return the chance that the feature is irrelevant, or 0 if it is settled.

        The chance is halved for each round in which workers saw it and could not decide.
        """
        if self._is_settled(feature):
            return 0.0
        log_odds = self._guesses.get(feature, 0) + self._decisions.evidence.get(feature, 0)
        n_undecided = self._decisions.n_undecided.get(feature, 0)
        return float(expit(-log_odds)) / 2.0**n_undecided

    def _is_settled(self, feature: str) -> bool:
        """It takes a lead of two votes, but with two answers any veto is final."""
        evidence = self._decisions.evidence.get(feature, 0)
        if self._can_endorse:
            return abs(evidence) > 1.5 * MARK_EVIDENCE
        return evidence < 0 or evidence > 1.5 * KEEP_EVIDENCE

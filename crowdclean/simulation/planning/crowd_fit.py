"""Finding the simulated crowd that is most likely to have cast some real votes.

The model is that of `SimulatedWorker`. A spammer vetoes half of the features, whatever they are.
Anybody else leaves a feature unmarked with the chance `unsure`, and otherwise errs with the chance
`error`. Who is a spammer is unknown and so, without a list, is which features are relevant. Both
are estimated in turn with the traits, as in Dawid and Skene (1979).
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from crowdclean.core.values import Array
from crowdclean.core.votes import Mark, Vote, select_opinions

MIN_VOTES = 3  # Without a list, fewer votes on a feature cannot show who is wrong about it.

_N_STEPS = 60
_TINY = 1e-6  # No chance is taken to be nearer than this to 0 or 1.
_SPAMMER_CHANCE = 0.5


class CrowdFit(NamedTuple):
    """The traits that fit some votes best.

    Attributes:
        error: The chance of a wrong vote by a worker who is no spammer.
        unsure: Their chance of leaving a feature unmarked. With two answers it is inferred from a
            lack of vetoes, and chance can make it negative.
        spammers: The share of workers who vote at random.
        squared_spread: The square of `skill_spread`. Chance can make it negative too.
        n_relevant: The votes on relevant features on which `error` rests.
        n_irrelevant: Those on the other features.
    """

    error: float
    unsure: float
    spammers: float
    squared_spread: float
    n_relevant: float
    n_irrelevant: float


class _Opinions(NamedTuple):
    """Votes for or against features, as arrays with an entry for each vote."""

    workers: Array
    features: Array
    is_veto: Array


class _Habits(NamedTuple):
    """How workers who are no spammers vote. `silence` is doubt that passes for a keep."""

    error: float
    silence: float

    def predict_vetoes(self, relevance: Array | float) -> Array:
        """Return the chance of a veto, given the chance that the feature is relevant."""
        would_veto = relevance * self.error + (1 - relevance) * (1 - self.error)
        return _clip((1 - max(0.0, self.silence)) * would_veto)

    def measure_likelihood(self, is_veto: Array, relevance: Array | float) -> Array:
        """Return the chance of each vote, given the chance that its feature is relevant."""
        chance = self.predict_vetoes(relevance)
        return np.where(is_veto, chance, 1 - chance)


def select_telling(votes: Sequence[Vote], *, can_endorse: bool, has_list: bool) -> list[Vote]:
    """Return the keeps and vetoes that can be judged: against a list, or else by other votes."""
    opinions = select_opinions(votes, can_endorse=can_endorse)
    if has_list:
        return opinions
    n_votes = Counter(vote.feature for vote in opinions)
    return [vote for vote in opinions if n_votes[vote.feature] >= MIN_VOTES]


def fit_crowd(
    votes: Sequence[Vote],
    telling: Sequence[Vote],
    relevant: Collection[str] | None,
    *,
    can_endorse: bool,
) -> CrowdFit:
    """Return the traits of one arm's crowd.

    Args:
        votes: The arm's votes, with at most one by a worker on a feature.
        telling: Those that `select_telling` gives. There must be some.
        relevant: The features that should be kept, or None if no list says so.
        can_endorse: Whether workers had three answers.
    """
    names, workers = np.unique([vote.worker for vote in telling], return_inverse=True)
    _, features = np.unique([vote.feature for vote in telling], return_inverse=True)
    is_veto = np.array([vote.mark == Mark.VETO for vote in telling])
    opinions = _Opinions(workers, features, is_veto)

    habits = _Habits(error=0.2, silence=0.0)
    honesty = np.full(len(names), 0.9)  # Each worker's chance of being no spammer.
    relevance = np.full(len(telling), 0.5)  # For each vote, as judged without that vote.
    if relevant is not None:
        relevance = np.array([vote.feature in relevant for vote in telling], dtype=float)
    share_relevant = 0.5
    for _ in range(_N_STEPS):
        if relevant is None:
            relevance, share_relevant = _judge_features(opinions, habits, honesty, share_relevant)
        honesty = _judge_workers(opinions, habits, relevance, float(honesty.mean()))
        if_relevant = relevance * habits.measure_likelihood(is_veto, 1.0)
        if_irrelevant = (1 - relevance) * habits.measure_likelihood(is_veto, 0.0)
        on_relevant = honesty[workers] * if_relevant / (if_relevant + if_irrelevant)
        on_irrelevant = honesty[workers] - on_relevant
        habits = _fit_habits(is_veto, on_relevant, on_irrelevant, can_endorse=can_endorse)

    unsure = habits.silence
    if can_endorse:
        unsure = _measure_unmarked(votes, dict(zip(names, honesty, strict=True)))
    return CrowdFit(
        error=habits.error,
        unsure=unsure,
        spammers=1 - float(honesty.mean()),
        squared_spread=_measure_spread(opinions, habits, relevance, honesty),
        n_relevant=float(on_relevant.sum()),
        n_irrelevant=float(on_irrelevant.sum()),
    )


def _judge_features(
    opinions: _Opinions, habits: _Habits, honesty: Array, share_relevant: float
) -> tuple[Array, float]:
    """Return each vote's relevance as the other votes have it, and the relevant features' share."""
    honest = honesty[opinions.workers]
    by_spam = (1 - honest) * _SPAMMER_CHANCE
    if_relevant = honest * habits.measure_likelihood(opinions.is_veto, 1.0) + by_spam
    if_irrelevant = honest * habits.measure_likelihood(opinions.is_veto, 0.0) + by_spam
    pulls = np.log(if_relevant / if_irrelevant)
    log_odds = logit(_clip(share_relevant)) + np.bincount(opinions.features, pulls)
    return expit(log_odds[opinions.features] - pulls), float(expit(log_odds).mean())


def _judge_workers(
    opinions: _Opinions, habits: _Habits, relevance: Array, share_honest: float
) -> Array:
    """Return each worker's chance of being no spammer."""
    pulls = np.log(habits.measure_likelihood(opinions.is_veto, relevance) / _SPAMMER_CHANCE)
    return _clip(expit(logit(_clip(share_honest)) + np.bincount(opinions.workers, pulls)))


def _fit_habits(
    is_veto: Array, on_relevant: Array, on_irrelevant: Array, *, can_endorse: bool
) -> _Habits:
    """Return the habits, given how far each vote counts as one on either kind of feature."""
    n_wrong = on_relevant[is_veto].sum() + on_irrelevant[~is_veto].sum()
    share_wrong = float(n_wrong / (on_relevant.sum() + on_irrelevant.sum()))
    if can_endorse:
        return _Habits(share_wrong, silence=0.0)

    # Without doubt, these two shares would add up to 1.
    wrongly_vetoed = float(on_relevant[is_veto].sum() / (on_relevant.sum() + _TINY))
    rightly_vetoed = float(on_irrelevant[is_veto].sum() / (on_irrelevant.sum() + _TINY))
    silence = 1 - wrongly_vetoed - rightly_vetoed
    if 0 < silence < 1:
        return _Habits(wrongly_vetoed / (1 - silence), silence)
    return _Habits(share_wrong, silence)


def _measure_unmarked(votes: Sequence[Vote], honesty: dict[str, float]) -> float:
    """Return the share of features that workers who are no spammers left unmarked."""
    weights = [honesty.get(vote.worker, 1.0) for vote in votes]
    return float(np.average([vote.mark == Mark.KEEP for vote in votes], weights=weights))


def _measure_spread(
    opinions: _Opinions, habits: _Habits, relevance: Array, honesty: Array
) -> float:
    """Return the square of `skill_spread`, from how much more workers differ than by chance."""
    expected = habits.predict_vetoes(relevance)
    # How much a vote's chance of being a veto grows with its worker's own error.
    slopes = (1 - max(0.0, habits.silence)) * (2 * relevance - 1)
    surprise = np.bincount(opinions.workers, slopes * (opinions.is_veto - expected))
    by_chance = np.bincount(opinions.workers, slopes**2 * expected * (1 - expected))
    leverage = np.bincount(opinions.workers, slopes**2)
    variance = honesty @ (surprise**2 - by_chance) / (honesty @ leverage**2 + _TINY)
    # An even draw from error × (1 ± spread) has the variance (error × spread)² / 3.
    return float(3 * variance / (habits.error**2 + _TINY))


def _clip(chance: Array | float) -> Array:
    return np.asarray(np.clip(chance, _TINY, 1 - _TINY))

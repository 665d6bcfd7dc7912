"""How often each arm's workers guessed the model's answer, and how the arms compare."""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.core.verdicts import BETTER, WORSE, correct_holm, reach_verdict
from crowdclean.settings import Arm
from crowdclean.tasks.evidence import Evidence
from crowdclean.tasks.predict.content import PredictContent
from crowdclean.tasks.predict.intervals import Estimate, estimate_difference, estimate_mean
from crowdclean.tasks.progress import has_ended

# What an arm is compared with, by `kind`: another arm, or always answering the true class.
ARM = "arm"
CHANCE = "chance"
TRUE_CLASS = "true class"


class _Guess(NamedTuple):
    arm: str
    worker: str
    task: int
    document: str
    true_class: str
    prediction: str
    guess: str
    is_right: bool
    is_mistake: bool


class _Share(NamedTuple):
    arm: str
    share_right: float
    low: float
    high: float
    share_when_right: float
    share_when_wrong: float
    share_true_class: float
    n_workers: int
    n_guesses: int
    n_documents: int
    n_mistakes: int


class _Comparison(NamedTuple):
    arm: str
    kind: str
    against: str
    difference: float
    low: float
    high: float
    p: float


class Tables(NamedTuple):
    """The results of a predict study. An arm is in them once some of its work is in use.

    Attributes:
        shares: Each arm's share of right guesses, with its 95% interval.
        comparisons: Each arm against always answering the true class, and against each earlier arm.
        guesses: Every guess.
    """

    shares: pd.DataFrame
    comparisons: pd.DataFrame
    guesses: pd.DataFrame


def tabulate(evidence: Evidence) -> Tables:
    """Return the tables. `dictionary.md` describes their columns."""
    all_guesses = []
    by_arm = {}
    for arm in evidence.settings.arm:
        if guesses := list_guesses(evidence, arm):
            all_guesses += guesses
            by_arm[arm.name] = score_guesses(guesses, arm)
    shares = [_measure_share(name, scored) for name, scored in by_arm.items()]
    return Tables(
        shares=pd.DataFrame(shares, columns=_Share._fields),
        comparisons=_compare(evidence, by_arm),
        guesses=pd.DataFrame(all_guesses, columns=_Guess._fields),
    )


def list_guesses(evidence: Evidence, arm: Arm) -> list[_Guess]:
    """Return every guess that is in use in an arm."""
    guesses = []
    for submission in evidence.list_submissions(arm.name):
        content = evidence.read_content(submission)
        assert isinstance(content, PredictContent)
        given = {answer.item: str(answer.value) for answer in submission.answers}
        for document in content.new_documents:
            guess = _Guess(
                arm=arm.name,
                worker=submission.worker,
                task=submission.task_id,
                document=document.id,
                true_class=document.true_class,
                prediction=document.prediction,
                guess=given[document.id],
                is_right=given[document.id] == document.prediction,
                is_mistake=document.prediction != document.true_class,
            )
            guesses.append(guess)
    return guesses


def score_guesses(guesses: list[_Guess], arm: Arm) -> pd.DataFrame:
    """Return the guesses with the columns that their intervals need."""
    table = pd.DataFrame(guesses, columns=_Guess._fields)
    stratum = table["is_mistake"] & (arm.balance == "mistakes")
    return table.assign(score=table["is_right"].astype(float), stratum=stratum)


def estimate_gain(guesses: pd.DataFrame) -> Estimate:
    """Return how much more often scored guesses are right than the true class would be."""
    gains = guesses["score"] - ~guesses["is_mistake"]
    return estimate_mean(guesses.assign(score=gains))


def _measure_share(arm: str, guesses: pd.DataFrame) -> _Share:
    estimate = estimate_mean(guesses)
    on_mistakes = guesses[guesses["is_mistake"]]
    on_others = guesses[~guesses["is_mistake"]]
    return _Share(
        arm=arm,
        share_right=guesses["score"].mean(),
        low=np.clip(estimate.low, 0, 1),
        high=np.clip(estimate.high, 0, 1),
        share_when_right=on_others["score"].mean(),
        share_when_wrong=on_mistakes["score"].mean(),
        share_true_class=len(on_others) / len(guesses),
        n_workers=guesses["worker"].nunique(),
        n_guesses=len(guesses),
        n_documents=guesses["document"].nunique(),
        n_mistakes=on_mistakes["document"].nunique(),
    )


def _compare(evidence: Evidence, by_arm: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each kind is one family for Holm's correction, which counts the tests still to come."""
    rows = []

    def add(arm: str, kind: str, against: str, estimate: Estimate) -> None:
        involved = [arm, against] if kind == ARM else [arm]
        # Testing again after every worker would find too much by chance.
        can_test = all(has_ended(evidence, name) for name in involved)
        low, high = np.clip([estimate.low, estimate.high], -1, 1)
        p = estimate.p if can_test else math.nan
        rows.append(_Comparison(arm, kind, against, estimate.mean, low, high, p))

    for earlier, later in combinations(by_arm, 2):
        add(later, ARM, earlier, estimate_difference(by_arm[later], by_arm[earlier]))
    for arm, guesses in by_arm.items():
        add(arm, CHANCE, TRUE_CLASS, estimate_gain(guesses))

    table = pd.DataFrame(rows, columns=_Comparison._fields)
    p_values = table["p"].to_numpy(float)
    corrected = np.full(len(table), math.nan)
    n_arms = len(evidence.settings.arm)
    for kind, n_tests in {ARM: math.comb(n_arms, 2), CHANCE: n_arms}.items():
        in_family = (table["kind"] == kind).to_numpy()
        corrected[in_family] = correct_holm(p_values[in_family], n_tests)
    verdicts = []
    for difference, p in zip(table["difference"], corrected, strict=True):
        verdicts.append(reach_verdict(difference, p, BETTER, WORSE))
    return table.assign(p_corrected=corrected, verdict=verdicts)

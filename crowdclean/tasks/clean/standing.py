"""Where each arm stands: the round on which it is judged, and what that round shows."""

from dataclasses import dataclass

import pandas as pd

from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE
from crowdclean.tasks.evidence import Evidence
from crowdclean.tasks.progress import has_ended

# What an arm did against something else, by the verdict.
VERBS = {BETTER: "beat", WORSE: "stayed below", UNCLEAR: "did not clearly beat"}


@dataclass(frozen=True)
class Standing:
    """One arm's result in the round on which it is judged.

    Attributes:
        arm: The arm's name.
        score: That round's row of the curves.
        comparisons: The arm's comparisons in that round.
        auc_change: The comparison of its AUC with round 0, if the split has an AUC.
        n_rounds: The number of rounds in the arm's design.
        is_interim: Whether work that is still to come will change the result.
    """

    arm: str
    score: pd.Series
    comparisons: pd.DataFrame
    auc_change: pd.Series | None
    n_rounds: int
    is_interim: bool

    @property
    def name(self) -> str:
        """The arm's name in quotation marks."""
        return f"“{self.arm}”"

    @property
    def is_final(self) -> bool:
        """Whether this is the result of the last round, and will stay as it is."""
        return not self.is_interim and self.score["round"] == self.n_rounds

    @property
    def is_tested(self) -> bool:
        """Whether it gets verdicts. Testing after every round would find too much by chance."""
        return self.is_final and self.score["n_paths"] > 1

    def select_primary(self, *kinds: str) -> pd.DataFrame:
        """Return the arm's primary comparisons of these kinds."""
        comparisons = self.comparisons
        return comparisons[comparisons["primary"] & comparisons["kind"].isin(kinds)]


def list_standings(evidence: Evidence) -> list[Standing]:
    """Return the standing of each arm that has a cleaned model, in the study file's order."""
    curves = evidence.curves
    standings = []
    for arm, curve in curves[curves["round"] > 0].groupby("arm", sort=False):
        standings.append(_find_standing(evidence, arm, curve))
    return standings


def _find_standing(evidence: Evidence, arm: str, curve: pd.DataFrame) -> Standing:
    n_rounds = len(evidence.settings.get_arm(arm).branches)
    is_interim = not has_ended(evidence, arm)

    # A finished round has all its paths. But once the study has ended, the last round is the
    # result, also if some paths never got there.
    finished = curve[curve["finished"]]
    score = curve.iloc[-1]
    is_at_end = not is_interim and score["round"] == n_rounds
    if not is_at_end and not finished.empty:
        score = finished.iloc[-1]

    def select(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["arm"] == arm) & (table["round"] == score["round"])]

    auc_changes = select(evidence.auc_changes)
    auc_change = None if auc_changes.empty else auc_changes.iloc[0]
    return Standing(arm, score, select(evidence.comparisons), auc_change, n_rounds, is_interim)

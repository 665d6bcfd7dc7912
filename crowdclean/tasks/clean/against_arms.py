"""Which arm won?"""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from crowdclean.core.names import join_with_and, write_points
from crowdclean.core.values import BETTER, WORSE
from crowdclean.tasks.clean.standing import Standing
from crowdclean.tasks.evidence import Evidence


class _Duel(NamedTuple):
    """The most accurate arm against one other, in the last round that both have."""

    other: Standing
    round: int
    gap: float
    is_won: bool


def write_winner_sentence(standings: list[Standing], evidence: Evidence) -> str | None:
    """Return a sentence that sets the most accurate of the tested arms against the others.

    It names a winner only if that arm clearly beat every other arm of the study.
    """
    tested = [standing for standing in standings if standing.is_tested]
    if len(tested) < 2:
        return None
    best = max(tested, key=lambda standing: standing.score["mean"])

    beaten = []
    unbeaten = []
    for duel in _list_duels(best, tested, evidence.comparisons):
        when = ""
        if duel.other.n_rounds != best.n_rounds:
            when = f" in round {duel.round}"
        if duel.is_won:
            beaten.append(f"{duel.other.name} by {write_points(duel.gap)}{when}")
        else:
            unbeaten.append(f"{duel.other.name}{when}")

    claims = []
    if beaten:
        claims.append(f"beat {join_with_and(beaten)}")
    if unbeaten:
        claims.append(f"did not clearly beat {join_with_and(unbeaten)}")
    outcome = ", but ".join(claims)
    if len(tested) < len(evidence.settings.arm):
        return f"{best.name} {outcome}."
    if unbeaten:
        return f"No arm clearly won: {best.name} {outcome}."
    return f"{best.name} won: it {outcome}."


def _list_duels(best: Standing, tested: list[Standing], table: pd.DataFrame) -> Iterator[_Duel]:
    by_name = {standing.arm: standing for standing in tested}
    between_arms = table[table["primary"] & (table["kind"] == "arm")]
    for row in between_arms.itertuples():
        if row.arm == best.arm and row.against in by_name:
            yield _Duel(by_name[row.against], row.round, row.difference, row.verdict == BETTER)
        elif row.against == best.arm and row.arm in by_name:
            yield _Duel(by_name[row.arm], row.round, row.difference, row.verdict == WORSE)

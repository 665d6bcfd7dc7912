"""Which arm won?"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from crowdclean.core.names import join_with_and, write_points
from crowdclean.core.verdicts import BETTER, UNCLEAR, WORSE
from crowdclean.tasks.clean.standing import VERBS, Standing
from crowdclean.tasks.evidence import Evidence

_REVERSED = {BETTER: WORSE, WORSE: BETTER, UNCLEAR: UNCLEAR}


class _Duel(NamedTuple):
    """The most accurate arm against one other, in the last round that both have."""

    other: Standing
    round: int
    gap: float
    verdict: str


def write_winner_sentence(standings: list[Standing], evidence: Evidence) -> str | None:
    """Return a sentence that sets the most accurate of the tested arms against the others.

    It names a winner only if that arm clearly beat every other arm of the study.
    """
    tested = [standing for standing in standings if standing.is_tested]
    if len(tested) < 2:
        return None
    best = max(tested, key=lambda standing: standing.score["mean"])

    others_by_verdict = defaultdict(list)
    for duel in _list_duels(best, tested, evidence.comparisons):
        others_by_verdict[duel.verdict].append(_write_other(duel, best))
    claims = []
    for verdict, verb in VERBS.items():
        if verdict in others_by_verdict:
            claims.append(f"{verb} {join_with_and(others_by_verdict[verdict])}")
    outcome = claims[0]
    if len(claims) > 1:
        outcome += f", but {join_with_and(claims[1:])}"

    if len(tested) < len(evidence.settings.arm):
        return f"{best.name} {outcome}."
    if list(others_by_verdict) != [BETTER]:
        return f"No arm clearly won: {best.name} {outcome}."
    return f"{best.name} won: it {outcome}."


def _write_other(duel: _Duel, best: Standing) -> str:
    """Return what follows a verb, such as "“greedy” by 4.0 points in round 2"."""
    words = duel.other.name
    if duel.verdict != UNCLEAR:
        words += f" by {write_points(duel.gap)}"
    if duel.other.n_rounds != best.n_rounds:
        words += f" in round {duel.round}"
    return words


def _list_duels(best: Standing, tested: list[Standing], table: pd.DataFrame) -> Iterator[_Duel]:
    by_name = {standing.arm: standing for standing in tested}
    between_arms = table[table["primary"] & (table["kind"] == "arm")]
    for row in between_arms.itertuples():
        if row.arm == best.arm and row.against in by_name:
            yield _Duel(by_name[row.against], row.round, row.difference, row.verdict)
        elif row.against == best.arm and row.arm in by_name:
            yield _Duel(by_name[row.arm], row.round, row.difference, _REVERSED[row.verdict])

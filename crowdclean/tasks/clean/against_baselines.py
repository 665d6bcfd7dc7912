"""Did the crowd beat what can be had without one? The headline's second sentence says."""

from collections import defaultdict
from collections.abc import Mapping

import pandas as pd

from crowdclean.core.names import join_with_and
from crowdclean.core.values import BETTER, ONE_PATH


def write_baseline_sentence(baselines: pd.DataFrame, by_arm: Mapping[str, pd.DataFrame]) -> str:
    """Return a sentence that gives each baseline's accuracy, and says which arms beat them.

    Arms of which the same can be said share a clause.

    Args:
        baselines: The `name` and `value` of one or two baselines.
        by_arm: For each arm, its comparisons with them in the round on which it is judged.
    """
    figures = [f"“{row.name}” scores {row.value:.1%}" for row in baselines.itertuples()]
    opening = f"Without a crowd, {join_with_and(figures)}"

    arms_by_claim = defaultdict(list)
    for arm, comparisons in by_arm.items():
        claim = _write_claim(comparisons)
        if claim is None:
            continue
        if not comparisons["finished"].all():
            claim += " so far"
        arms_by_claim[claim].append(f"“{arm}”")
    if not arms_by_claim:
        return f"{opening}."
    clauses = [f"{join_with_and(arms)} {claim}" for claim, arms in arms_by_claim.items()]
    return f"{opening}: {'; '.join(clauses)}."


def _write_claim(comparisons: pd.DataFrame) -> str | None:
    """Return what can be said of an arm, such as "beat both". A single path's lead is no claim."""
    is_only_baseline = len(comparisons) == 1
    is_beaten = comparisons["verdict"] == BETTER
    if is_beaten.all():
        return "beat it" if is_only_baseline else "beat both"

    is_untested_lead = (comparisons["verdict"] == ONE_PATH) & (comparisons["difference"] > 0)
    unbeaten = comparisons[~is_beaten & ~is_untested_lead]
    if unbeaten.empty:
        return None

    verbs = [_choose_verb(difference) for difference in unbeaten["difference"]]
    if is_only_baseline:
        return f"{verbs[0]} it"
    if len(verbs) == 2 and verbs[0] == verbs[1]:
        return f"{verbs[0]} either"
    claims = [f"{verb} “{name}”" for verb, name in zip(verbs, unbeaten["against"], strict=True)]
    return join_with_and(claims)


def _choose_verb(difference: float) -> str:
    if difference > 0:
        return "did not clearly beat"
    return "did not beat"

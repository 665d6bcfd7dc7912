"""Did the arms beat the gold standard, and what can be had without a crowd?"""

from collections import defaultdict

import pandas as pd

from crowdclean.core.names import join_with_and
from crowdclean.core.values import ORIGINAL
from crowdclean.core.verdicts import UNCLEAR
from crowdclean.tasks.clean.standing import VERBS, Standing

_OPENINGS = {"gold": "The gold standard", "baseline": "Without a crowd,"}


def write_reference_sentence(
    kind: str, references: pd.DataFrame, standings: list[Standing]
) -> str | None:
    """Return a sentence that gives some models' accuracy, and says which arms beat them.

    Arms of which the same can be said share a clause.

    Args:
        kind: "gold" or "baseline".
        references: The `name` and `value` of at most two models of that kind.
        standings: The arms.
    """
    if references.empty:
        return None
    figures = [f"“{row.name}” scores {row.value:.1%}" for row in references.itertuples()]
    opening = f"{_OPENINGS[kind]} {join_with_and(figures)}"
    if kind == "baseline" and references["name"].iloc[0] == ORIGINAL:
        opening = f"The original model, as it was fitted, scores {references['value'].iloc[0]:.1%}"

    arms_by_claim = defaultdict(list)
    for standing in standings:
        comparisons = standing.select_primary(kind)
        comparisons = comparisons[comparisons["against"].isin(references["name"])]
        if standing.is_tested and len(comparisons) == len(references):
            arms_by_claim[_write_claim(comparisons)].append(standing.name)
    if not arms_by_claim:
        return f"{opening}."
    clauses = [f"{join_with_and(arms)} {claim}" for claim, arms in arms_by_claim.items()]
    return f"{opening}: {'; '.join(clauses)}."


def _write_claim(comparisons: pd.DataFrame) -> str:
    """Return what can be said of an arm, such as "beat both"."""
    verbs = [_choose_verb(row.verdict, row.difference) for row in comparisons.itertuples()]
    if len(verbs) == 1:
        return f"{verbs[0]} it"
    if verbs[0] == verbs[1]:
        is_denial = verbs[0].startswith("did not")
        return f"{verbs[0]} {'either' if is_denial else 'both'}"
    claims = [f"{verb} “{name}”" for verb, name in zip(verbs, comparisons["against"], strict=True)]
    return join_with_and(claims)


def _choose_verb(verdict: str, difference: float) -> str:
    if verdict == UNCLEAR and difference <= 0:
        return "did not beat"
    return VERBS[verdict]

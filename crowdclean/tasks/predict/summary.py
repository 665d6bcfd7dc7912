"""The result of a predict study in words."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from crowdclean.core.names import join_with_and
from crowdclean.core.notes import write_count
from crowdclean.core.verdicts import BETTER, UNCLEAR, UNTESTED, WORSE
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.predict.tables import ARM, CHANCE, tabulate
from crowdclean.tasks.progress import has_ended, write_stage

_AGAINST_TRUE_CLASS = {
    BETTER: "did clearly better than that",
    WORSE: "did clearly worse than that",
    UNCLEAR: "did not clearly differ from that",
}


def conclude(evidence: Evidence) -> Claims:
    """Return each arm's share of right guesses, and what the tests that are due say of them."""
    shares, comparisons, guesses = tabulate(evidence)
    if shares.empty:
        return Claims("there is no result yet.", [])
    rows = list(shares.itertuples())
    written = join_with_and(_write_share(evidence, row) for row in rows)
    tested = comparisons[comparisons["verdict"] != UNTESTED]
    verdicts = [
        *_judge_arms(tested[tested["kind"] == ARM], len(evidence.settings.arm)),
        _describe_balance(evidence, guesses),
        *_judge_against_true_class(tested[tested["kind"] == CHANCE]),
    ]
    if not all(has_ended(evidence, row.arm) for row in shares.itertuples()):
        verdicts.append("An arm is tested only once it has ended.")
    headline = f"the share of the model's answers that were guessed right was {written}."
    return Claims(headline, list(map(_write_detail, rows)), tuple(verdicts))


def _write_share(evidence: Evidence, row: Any) -> str:
    share = f"{row.share_right:.0%} in “{row.arm}”"
    if evidence.is_finished(row.arm):
        return share
    return f"{share} {write_stage(evidence, row.arm, row.n_workers, 'workers')}"


def _judge_arms(tested: pd.DataFrame, n_arms: int) -> Iterator[str]:
    beaten: dict[str, list[str]] = {}
    for arm, against, verdict in tested[["arm", "against", "verdict"]].to_numpy():
        if verdict == BETTER:
            beaten.setdefault(arm, []).append(f"“{against}”")
        elif verdict == WORSE:
            beaten.setdefault(against, []).append(f"“{arm}”")
    for winner, losers in beaten.items():
        yield f"“{winner}” did clearly better than {join_with_and(losers)}."
    if beaten or tested.empty:
        return
    if len(tested) == math.comb(n_arms, 2):
        yield "No arm did clearly better than another."
    else:
        yield "Of the arms that could be tested, none did clearly better than another."


def _describe_balance(evidence: Evidence, guesses: pd.DataFrame) -> str:
    if evidence.settings.arm[0].balance == "mistakes":
        return "Always answering the true class would give 50%."
    shares = {f"{1 - share:.0%}" for share in guesses.groupby("arm")["is_mistake"].mean()}
    figures = sorted(shares, key=lambda share: int(share[:-1]))
    span = figures[0] if len(figures) == 1 else f"from {figures[0]} to {figures[-1]}, by arm"
    return (
        "The new documents were not balanced over the model's mistakes, and always answering the "
        f"true class would give {span}."
    )


def _judge_against_true_class(tested: pd.DataFrame) -> Iterator[str]:
    for verdict, phrase in _AGAINST_TRUE_CLASS.items():
        arms = [f"“{arm}”" for arm in tested.loc[tested["verdict"] == verdict, "arm"]]
        if arms:
            yield f"{join_with_and(arms)} {phrase}."


def _write_detail(row: Any) -> str:
    n_right = round(row.share_right * row.n_guesses)
    interval = f"95% interval {row.low:.0%} to {row.high:.0%}"
    if math.isnan(row.low):
        interval = "one worker gives no interval"
    return (
        f"“{row.arm}”: {n_right:,} of {row.n_guesses:,} guesses were right ({interval}), from "
        f"{write_count(row.n_workers, 'worker')} on {row.n_documents:,} different documents. "
        f"The model is wrong about {row.n_mistakes or 'none'} of those."
    )

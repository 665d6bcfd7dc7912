"""Did a second look change how many workers trust the model? The answer in words."""

from typing import Any

import pandas as pd

from crowdclean.core.names import join_with_and, name_split, write_p, write_signed_points
from crowdclean.core.notes import write_count
from crowdclean.core.verdicts import HIGHER, LOWER, UNCLEAR, UNTESTED
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.progress import has_ended, write_stage
from crowdclean.tasks.rate.tables import tabulate_arms, tabulate_comparisons

_CHANGES = {LOWER: "clearly fell", HIGHER: "clearly rose", UNCLEAR: "did not clearly change"}
_EFFECTS = {LOWER: "lowered", HIGHER: "raised"}
_NOT_YET = "There is no verdict until every arm is complete, or the study is closed."
_NO_CONTROL = (
    "Nobody has answered twice without explanations, so a change may come from the second look "
    "alone."
)


def conclude(evidence: Evidence) -> Claims:
    """Return each arm's shares, which of them changed, and which arms differ."""
    arms = tabulate_arms(evidence)
    if arms.empty:
        return Claims("there is no result yet.", [])
    comparisons = tabulate_comparisons(evidence)

    shares = [_write_shares(evidence, row) for row in arms.itertuples()]
    details = [_write_arm(evidence, row) for row in arms.itertuples()]
    details += map(_write_comparison, comparisons.itertuples())
    verdicts = [_NOT_YET]
    if all(has_ended(evidence, arm.name) for arm in evidence.settings.arm):
        verdicts = [_judge_changes(arms), *_judge_comparisons(comparisons)]
    if arms["explained"].all():
        verdicts.append(_NO_CONTROL)
    headline = f"the share who trusted the model {join_with_and(shares)}."
    return Claims(headline, details, tuple(verdicts))


def _write_shares(evidence: Evidence, row: Any) -> str:
    shares = f"went from {row.before:.0%} to {row.after:.0%}"
    if row.n_lost == row.n_gained:
        shares = f"stayed at {row.before:.0%}"
    occasion = "on seeing explanations"
    if not row.explained:
        occasion = "on a second look without explanations"
    text = f"{shares} {occasion} in “{row.arm}”"

    if evidence.is_finished(row.arm):
        return text
    return f"{text} {write_stage(evidence, row.arm, row.n, 'workers')}"


def _judge_changes(arms: pd.DataFrame) -> str:
    clauses = []
    for verdict, phrase in _CHANGES.items():
        names = [f"“{name}”" for name in arms.loc[arms["verdict"] == verdict, "arm"]]
        if names:
            clauses.append(f"{phrase} in {join_with_and(names)}")
    return f"Trust {'; it '.join(clauses)}."


def _judge_comparisons(comparisons: pd.DataFrame) -> list[str]:
    sentences = []
    for row in comparisons[comparisons["verdict"] != UNCLEAR].itertuples():
        effect = _EFFECTS[str(row.verdict)]
        sentences.append(f"Compared with “{row.against}”, “{row.arm}” clearly {effect} trust.")
    if len(comparisons) and not sentences:
        return ["The change did not clearly differ between arms."]
    return sentences


def _write_arm(evidence: Evidence, row: Any) -> str:
    text = (
        f"“{row.arm}”: {round(row.before * row.n)} of {row.n} trusted it before and "
        f"{round(row.after * row.n)} after, a change of {_write_estimate(row.change, row)}. "
        f"Each saw {write_count(row.n_documents, 'document')}, on which it makes "
        f"{write_count(row.n_mistakes, 'mistake')}"
    )
    n_planned = evidence.settings.get_arm(row.arm).n_mistakes
    if row.n_mistakes < n_planned:
        text += f" ({n_planned} planned, but there were no more to show)"
    accuracy = evidence.find_accuracy(f"{row.arm}/0")
    return f"{text}. It scores {accuracy:.1%} {name_split(evidence.settings.main_split)}."


def _write_comparison(row: Any) -> str:
    difference = _write_estimate(row.difference, row)
    return f"The change in “{row.arm}” minus that in “{row.against}” is {difference}."


def _write_estimate(difference: float, row: Any) -> str:
    interval = f"95% interval {write_signed_points(row.low)} to {write_signed_points(row.high)}"
    if row.verdict != UNTESTED:
        interval += f"; corrected {write_p(row.p_corrected)}"
    return f"{write_signed_points(difference)} points ({interval})"

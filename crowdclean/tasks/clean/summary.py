"""Did cleaning help? A null or harmful result is said as plainly as a gain."""

from collections import defaultdict
from typing import Any

import pandas as pd

from crowdclean.core.names import join, name_split, write_p
from crowdclean.core.values import BETTER, ONE_PATH, UNCLEAR, WORSE
from crowdclean.tasks.evidence import Claims, Evidence

_CHANGES = {
    BETTER: "improved the model",
    WORSE: "made the model worse",
    UNCLEAR: "made no clear difference",
}


def conclude(evidence: Evidence) -> Claims:
    """Return the claims about each arm's last finished round and the first gold standard."""
    split = evidence.settings.main_split
    curves = evidence.curves
    comparisons = evidence.comparisons
    gold = evidence.gold
    standard = (
        f"the gold standard “{gold['name'].iloc[0]}” ({gold['value'].iloc[0]:.1%})"
        if len(gold)
        else ""
    )
    claims: dict[str, list[str]] = defaultdict(list)
    details = []
    for arm, rounds in curves[curves["round"] > 0].groupby("arm", sort=False):
        last = (rounds[rounds["finished"]] if rounds["finished"].any() else rounds).iloc[-1]
        own = comparisons[(comparisons["arm"] == arm) & (comparisons["round"] <= last["round"])]
        own = own[(own["kind"] != "gold") | own["against"].isin(gold["name"].head(1))]
        so_far = "" if last["finished"] else f" so far (round {last['round']} is unfinished)"
        claims[_claim(own, standard) + so_far].append(f"“{arm}”")
        details.append(_detail(own[own["round"] == last["round"]], last, curves["mean"].iloc[0]))
    if not claims:
        return Claims("no model has been cleaned yet.", [])
    sentence = "; ".join(f"{join(arms)} {claim}" for claim, arms in claims.items())
    if standard in sentence and standard:  # It is named in full once.
        before, _, after = sentence.partition(standard)
        sentence = before + standard + after.replace(standard, "it")
    return Claims(f"{name_split(split)}, {sentence}.", details)


def _claim(comparisons: pd.DataFrame, standard: str) -> str:
    change = comparisons[comparisons["kind"] == "start"]["verdict"].iloc[-1]
    if change == ONE_PATH:
        return "had one path, which cannot show whether cleaning helps"
    if not standard or change == WORSE:
        return _CHANGES[change]
    against = comparisons[comparisons["kind"] == "gold"]
    if (verdict := against["verdict"].iloc[-1]) == BETTER:
        since = against[(against["verdict"] == BETTER)[::-1].cummin()[::-1]]["round"].iloc[0]
        return (
            f"beat {standard} from round {since}"
            if change == BETTER
            else f"{_CHANGES[change]} but stood above {standard}"
        )
    if verdict == WORSE:
        return f"{_CHANGES[change]} {'but' if change == BETTER else 'and'} stayed below {standard}"
    return f"{_CHANGES[change]} and ended with no clear gap to {standard}"


def _detail(comparisons: pd.DataFrame, last: Any, start: float) -> str:
    course = f"“{last['arm']}”: accuracy went from {start:.1%} to {last['mean']:.1%} in round {last['round']}"
    if last["n_paths"] < 2:
        return f"{course}, on a single path."
    gaps = (
        f"{100 * abs(row.difference):.1f} points {'below' if row.difference < 0 else 'above'} “{row.against}” "
        f"({write_p(row.p_corrected)})"
        for row in comparisons.head(4).itertuples()
    )
    return f"{course} (95% interval {last['low']:.1%} to {last['high']:.1%}, {last['n_paths']} paths): {join(gaps)}."

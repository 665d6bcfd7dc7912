"""The study's result in sentences. A null or harmful result is said as plainly as a gain."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.curves import (
    BETTER,
    ONE_PATH,
    UNCLEAR,
    WORSE,
    tabulate_comparisons,
    tabulate_curves,
    tabulate_gold,
)
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.trust import tabulate_trust
from crowdclean.core.names import join, name_split, write_p

_CHANGES = {
    BETTER: "improved the model",
    WORSE: "made the model worse",
    UNCLEAR: "made no clear difference",
}


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: tuple[str, ...]
    caveats: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.details, *self.caveats])


def write_conclusion(snapshot: Snapshot) -> Conclusion:
    """About accuracy on the main split, each arm's last finished round, and the first gold standard."""
    headline, details = (
        _answer_trust(snapshot) if snapshot.settings.is_trust else _answer_cleaning(snapshot)
    )
    headline = f"{', '.join(snapshot.tags)}: {headline}" if snapshot.tags else headline
    return Conclusion(
        headline[0].upper() + headline[1:], tuple(details), tuple(list_caveats(snapshot))
    )


def _answer_cleaning(snapshot: Snapshot) -> tuple[str, list[str]]:
    split = snapshot.settings.main_split
    curves = tabulate_curves(snapshot, ["accuracy"], [split])
    comparisons = tabulate_comparisons(snapshot, split, "accuracy")
    gold = tabulate_gold(snapshot).query("split == @split and metric == 'accuracy'")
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
        return "no model has been cleaned yet.", []
    sentence = "; ".join(f"{join(arms)} {claim}" for claim, arms in claims.items())
    if standard in sentence and standard:  # It is named in full once.
        before, _, after = sentence.partition(standard)
        sentence = before + standard + after.replace(standard, "it")
    return f"{name_split(split)}, {sentence}.", details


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


def _answer_trust(snapshot: Snapshot) -> tuple[str, list[str]]:
    shares = []
    details = []
    split = name_split(snapshot.settings.main_split)
    for row in tabulate_trust(snapshot).itertuples():
        scores = f"“{row.better}” scores {row.better_accuracy:.1%} {split} and “{row.worse}” {row.worse_accuracy:.1%}"
        if math.isnan(row.share_right):
            details.append(f"“{row.arm}”: {scores}, so neither choice is right.")
        else:
            shares.append(f"{row.share_right:.0%} in “{row.arm}”")
            details.append(
                f"“{row.arm}”: {scores}; 95% interval {row.low:.0%} to {row.high:.0%}, of {row.n} choices."
            )
    return (
        f"the share who chose the better model was {join(shares)}."
        if shares
        else "no choice can be marked.",
        details,
    )

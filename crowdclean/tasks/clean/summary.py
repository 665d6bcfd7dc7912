"""Did cleaning help? A null or harmful result is said as plainly as a gain."""

from collections import defaultdict
from typing import NamedTuple

import pandas as pd

from crowdclean.core.names import join_with_and, name_split, write_p
from crowdclean.core.values import BETTER, ONE_PATH, UNCLEAR, WORSE
from crowdclean.tasks.clean.against_baselines import write_baseline_sentence
from crowdclean.tasks.evidence import Claims, Evidence

_CHANGES = {
    BETTER: "improved the model",
    WORSE: "made the model worse",
    UNCLEAR: "made no clear difference",
}
_MOST_GAPS = 4  # The most comparisons that one arm's sentence of details lists.


class _GoldStandard(NamedTuple):
    """The gold standard that the claims are about, and the words that introduce it."""

    name: str
    phrase: str


def conclude(evidence: Evidence) -> Claims:
    """Return the claims about each arm's last finished round.

    The headline's first sentence sets it against round 0 and the first gold standard, and its
    second against the baselines.

    An arm that has not finished a round is judged on what it has so far, and the claim says so.
    Arms of which the same can be said share a clause of the headline.
    """
    curves = evidence.curves
    cleaned = curves[curves["round"] > 0]
    if cleaned.empty:
        return Claims("no model has been cleaned yet.", [])
    start_accuracy = curves["mean"].iloc[0]
    gold = _find_first_gold(evidence.gold)

    arms_by_claim: dict[str, list[str]] = defaultdict(list)
    details = []
    against_baselines = {}
    for arm, curve in cleaned.groupby("arm", sort=False):
        last = _choose_last_round(curve)
        comparisons = _select_comparisons(evidence.comparisons, last, gold)
        claim = _write_claim(comparisons, gold)
        if not last["finished"]:
            claim += f" so far (round {last['round']} is unfinished)"
        arms_by_claim[claim].append(f"“{arm}”")
        against_baselines[arm] = _select_baseline_comparisons(evidence.comparisons, last)
        details.append(_write_detail(comparisons, against_baselines[arm], last, start_accuracy))

    split = name_split(evidence.settings.main_split)
    headline = f"{split}, {_join_claims(arms_by_claim, gold)}."
    if not evidence.baselines.empty:
        headline += " " + write_baseline_sentence(evidence.baselines, against_baselines)
    return Claims(headline, details)


def _find_first_gold(gold_scores: pd.DataFrame) -> _GoldStandard | None:
    if gold_scores.empty:
        return None
    first = gold_scores.iloc[0]
    phrase = f"the gold standard “{first['name']}” ({first['value']:.1%})"
    return _GoldStandard(first["name"], phrase)


def _choose_last_round(curve: pd.DataFrame) -> pd.Series:
    """Return the row of an arm's last finished round or, if none is finished, of its last."""
    finished = curve[curve["finished"]]
    if finished.empty:
        return curve.iloc[-1]
    return finished.iloc[-1]


def _select_comparisons(
    comparisons: pd.DataFrame, last: pd.Series, gold: _GoldStandard | None
) -> pd.DataFrame:
    """Return an arm's comparisons so far with round 0, other arms and this gold standard."""
    is_wanted = comparisons["kind"].isin(["start", "arm"])
    if gold:
        is_wanted |= (comparisons["kind"] == "gold") & (comparisons["against"] == gold.name)
    is_wanted &= comparisons["arm"] == last["arm"]
    is_wanted &= comparisons["round"] <= last["round"]
    return comparisons[is_wanted]


def _select_baseline_comparisons(comparisons: pd.DataFrame, last: pd.Series) -> pd.DataFrame:
    """Return an arm's comparisons with the baselines in its last round."""
    is_wanted = comparisons["kind"] == "baseline"
    is_wanted &= comparisons["arm"] == last["arm"]
    is_wanted &= comparisons["round"] == last["round"]
    return comparisons[is_wanted]


def _write_claim(comparisons: pd.DataFrame, gold: _GoldStandard | None) -> str:
    """Return what the headline says of an arm, such as "improved the model"."""
    against_start = comparisons[comparisons["kind"] == "start"]
    start_verdict = against_start["verdict"].iloc[-1]
    if start_verdict == ONE_PATH:
        return "had one path, which cannot show whether cleaning helps"
    change = _CHANGES[start_verdict]
    if gold is None or start_verdict == WORSE:
        return change

    against_gold = comparisons[comparisons["kind"] == "gold"]
    gold_verdict = against_gold["verdict"].iloc[-1]
    if gold_verdict == BETTER and start_verdict == BETTER:
        return f"beat {gold.phrase} from round {_find_start_of_final_lead(against_gold)}"
    if gold_verdict == BETTER:
        return f"{change} but stood above {gold.phrase}"
    if gold_verdict == WORSE and start_verdict == BETTER:
        return f"{change} but stayed below {gold.phrase}"
    if gold_verdict == WORSE:
        return f"{change} and stayed below {gold.phrase}"
    return f"{change} and ended with no clear gap to {gold.phrase}"


def _find_start_of_final_lead(against_gold: pd.DataFrame) -> int:
    """Return the round from which an arm that ended ahead was ahead in every round."""
    rounds = list(against_gold.itertuples())
    start: int = rounds[-1].round
    for comparison in reversed(rounds):
        if comparison.verdict != BETTER:
            break
        start = comparison.round
    return start


def _join_claims(arms_by_claim: dict[str, list[str]], gold: _GoldStandard | None) -> str:
    """Join the claims into one sentence, which calls the gold standard "it" after naming it."""
    clauses = [f"{join_with_and(arms)} {claim}" for claim, arms in arms_by_claim.items()]
    sentence = "; ".join(clauses)
    if gold is None:
        return sentence
    before, first_mention, after = sentence.partition(gold.phrase)
    return before + first_mention + after.replace(gold.phrase, "it")


def _write_detail(
    comparisons: pd.DataFrame,
    against_baselines: pd.DataFrame,
    last: pd.Series,
    start_accuracy: float,
) -> str:
    course = (
        f"“{last['arm']}”: accuracy went from {start_accuracy:.1%} "
        f"to {last['mean']:.1%} in round {last['round']}"
    )
    if last["n_paths"] < 2:
        return f"{course}, on a single path."

    in_last_round = comparisons[comparisons["round"] == last["round"]]
    gaps = _write_gaps(in_last_round.head(_MOST_GAPS))
    interval = f"95% interval {last['low']:.1%} to {last['high']:.1%}"
    detail = f"{course} ({interval}, {last['n_paths']} paths): {gaps}."
    if not against_baselines.empty:
        detail += f" It is {_write_gaps(against_baselines)}."
    return detail


def _write_gaps(comparisons: pd.DataFrame) -> str:
    gaps = []
    for comparison in comparisons.itertuples():
        gaps.append(_write_gap(comparison.difference, comparison.against, comparison.p_corrected))
    return join_with_and(gaps)


def _write_gap(difference: float, against: str, p_corrected: float) -> str:
    side = "below" if difference < 0 else "above"
    return f"{100 * abs(difference):.1f} points {side} “{against}” ({write_p(p_corrected)})"

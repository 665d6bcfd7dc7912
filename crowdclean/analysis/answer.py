"""The study's result in sentences, with all that qualifies it."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import pandas as pd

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
from crowdclean.records import TEST, UNCLEANED, ModelState
from crowdclean.scoring import SHARE


@dataclass(frozen=True)
class Answer:
    headline: str
    details: tuple[str, ...]
    caveats: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.details, *self.caveats])


def name_split(split: str) -> str:
    return {TEST: "in domain", "ood": "out of domain"}.get(split, f"out of domain ({split})")


def write_answer(snapshot: Snapshot) -> Answer:
    """About accuracy on the main split, each arm's last finished round, and the first gold standard that has a figure."""
    headline, details = _answer_trust(snapshot) if snapshot.settings.is_trust else _answer_cleaning(snapshot)
    prefix = f"{', '.join(snapshot.tags).capitalize()}: " if snapshot.tags else ""
    headline = prefix + headline if prefix else headline[0].upper() + headline[1:]
    return Answer(headline, tuple(details), tuple(_list_caveats(snapshot)))


def _answer_cleaning(snapshot: Snapshot) -> tuple[str, list[str]]:
    split = snapshot.settings.main_split
    curves, gold = (
        t[(t["split"] == split) & (t["metric"] == "accuracy")]
        for t in (tabulate_curves(snapshot, ["accuracy"]), tabulate_gold(snapshot))
    )
    comparisons = tabulate_comparisons(snapshot, split, "accuracy")
    claims: dict[str, list[str]] = defaultdict(list)
    details = []
    for arm, rounds in curves[curves["round"] > 0].groupby("arm", sort=False):
        last = (rounds[rounds["finished"]] if rounds["finished"].any() else rounds).iloc[-1]
        own = comparisons[(comparisons["arm"] == arm) & (comparisons["round"] <= last["round"])]
        claims[_claim(own, last, gold)].append(f"“{arm}”")
        details.append(_detail(own[own["round"] == last["round"]], last, curves["mean"].iloc[0], split))
    if not claims:
        return "no model has been cleaned yet.", []
    clauses = (f"{_join(arms)} {claim}" for claim, arms in claims.items())
    return f"{name_split(split)}, {'; '.join(clauses)}.", details


def _claim(own: pd.DataFrame, last: Any, gold: pd.DataFrame) -> str:
    so_far = "" if last["finished"] else f" so far (round {last['round']} is unfinished)"
    change = own[own["kind"] == "start"]["verdict"].iloc[-1]
    if change == ONE_PATH:
        return f"had one path, which cannot show whether cleaning helps{so_far}"
    moved = {
        BETTER: "improved the model",
        WORSE: "made the model worse",
        UNCLEAR: "made no clear difference",
    }[change]
    if gold.empty or change == WORSE:
        return moved + so_far
    name, value = gold.iloc[0][["name", "value"]]
    against = own[(own["kind"] == "gold") & (own["against"] == name)]
    standard = f"the gold standard “{name}” ({value:.1%})"
    if (verdict := against["verdict"].iloc[-1]) == BETTER:
        since = against[(against["verdict"] == BETTER)[::-1].cummin()[::-1]]["round"].iloc[0]
        return f"{'' if change == BETTER else moved + ' yet '}beat {standard} from round {since}{so_far}"
    ending = "stayed below" if verdict == WORSE else "ended with no clear gap to"
    return f"{moved} {'but' if (change, verdict) == (BETTER, WORSE) else 'and'} {ending} {standard}{so_far}"


def _detail(comparisons: pd.DataFrame, last: Any, start: float, split: str) -> str:
    sentence = f"“{last['arm']}”: accuracy {name_split(split)} went from {start:.1%} to {last['mean']:.1%} in round {last['round']}"
    if last["n_paths"] < 2:
        return f"{sentence}, on a single path."
    first_gold = comparisons[comparisons["kind"] == "gold"].head(1)
    shown = pd.concat(
        [
            comparisons[comparisons["kind"] == "start"],
            first_gold,
            comparisons[comparisons["kind"] == "arm"].head(2),
        ]
    )
    gaps = [
        f"{100 * row.difference:+.1f} points on {'round 0' if row.against == UNCLEANED else f'“{row.against}”'} ({write_p(row.p_corrected)})"
        for row in shown.itertuples()
    ]
    return f"{sentence} (95% interval {last['low']:.1%} to {last['high']:.1%}, {last['n_paths']} paths): {_join(gaps)}."


def write_p(p: float) -> str:
    return "no test" if math.isnan(p) else "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def _answer_trust(snapshot: Snapshot) -> tuple[str, list[str]]:
    rows, split = list(tabulate_trust(snapshot).itertuples()), name_split(snapshot.settings.main_split)
    details = [
        f"“{row.arm}”: “{row.better}” scores {row.better_accuracy:.1%} {split} and “{row.worse}” {row.worse_accuracy:.1%}"
        + (
            ", so neither choice is right."
            if math.isnan(row.low)
            else f"; 95% interval for choosing rightly {row.low:.0%} to {row.high:.0%}, from {row.n} choices."
        )
        for row in rows
    ]
    shares = [f"{row.share_right:.0%} in “{row.arm}”" for row in rows if not math.isnan(row.share_right)]
    return (
        f"the share who chose the better model was {_join(shares)}."
        if shares
        else "no choice can be marked yet."
    ), details


def _list_caveats(snapshot: Snapshot) -> list[str]:
    settings, caveats = snapshot.settings, []
    if snapshot.reanalysis:
        caveats.append(
            f"A re-analysis of stored votes with {snapshot.reanalysis}. Workers saw the original models' explanations."
        )
    if snapshot.study.simulated:
        caveats += _describe_simulation(snapshot)
    if settings.main_split == TEST:
        caveats.append(
            "The study has no out-of-domain set, so it cannot show whether cleaning helps in the real world."
        )
    caveats += _describe_bias(snapshot)
    if unfinished := [
        arm.name for arm in settings.arm if not snapshot.is_finished(arm.name, len(arm.branches))
    ]:
        caveats.append(f"Unfinished, so figures may change: {_join([f'“{name}”' for name in unfinished])}.")
    if n_discarded := sum(model.state is ModelState.DISCARDED for model in snapshot.models.values()):
        caveats.append(f"Models left out because they rest on excluded work: {n_discarded}.")
    if any(gold.accuracy is not None for gold in settings.gold):
        caveats.append(
            "A published figure is taken as exact; it cannot be paired on documents, and may come from other ones."
        )
    for split, n_leaked in snapshot.study.n_leaked.items():
        caveats += [
            f"Documents {name_split(split)} left out because they recur in training: {n_leaked}."
        ] * bool(n_leaked)
    return caveats + ([settings.note] if settings.note else [])


def _describe_simulation(snapshot: Snapshot) -> list[str]:
    crowd = snapshot.settings.simulate
    if not crowd.relevant:
        return [
            "The workers are simulated, and with no word list they keep the model's own favourite words. This rehearses "
            "the design and says nothing of what people would gain; give a list as relevant under [simulate]."
        ]
    listed = set(snapshot.lists[crowd.relevant])
    sharing = [
        gold.name for gold in snapshot.settings.gold if gold.keep and set(snapshot.lists[gold.keep]) == listed
    ]
    return [
        f"The workers are simulated: they keep the words of a list, with {crowd.error:.0%} of votes flipped.",
        *(
            f"They share that list with the gold standard “{name}”, so the two are not independent."
            for name in sharing
        ),
    ]


def _describe_bias(snapshot: Snapshot) -> list[str]:
    """A warning if the uncleaned model predicts one class far more often than it occurs."""
    split, roots = (
        snapshot.settings.main_split,
        [model for model in snapshot.scored if model.arm and not model.round],
    )
    for number, name in enumerate(snapshot.classes if roots else ()):
        scores, true_share = snapshot.scores[roots[0].id][split], (snapshot.truth[split] == number).mean()
        if scores[SHARE + name] > true_share + 0.2 and "auc" in scores:
            return [
                f"The uncleaned model calls {scores[SHARE + name]:.0%} of documents {name_split(split)} “{name}” (truly "
                f"{true_share:.0%}) with an AUC of {scores['auc']:.3f}. Accuracy can rise just by losing that bias, so read it beside AUC."
            ]
    return []


def _join(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

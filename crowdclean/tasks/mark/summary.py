"""What a team's marks did. The result is about its latest model, and no other team's."""

from collections.abc import Iterator

import pandas as pd

from crowdclean.core.documents import TEST
from crowdclean.core.names import join_with_and, name_split, write_points
from crowdclean.core.notes import write_count
from crowdclean.core.values import ORIGINAL
from crowdclean.core.verdicts import WORSE
from crowdclean.tasks.clean.summary import CHANGES, NO_VERDICT
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.mark.batches import Batch, combine_marks


def conclude(evidence: Evidence) -> Claims:
    """Return the latest model's accuracy against the uncleaned one's, and against the baselines."""
    curve = evidence.curves
    if len(curve) < 2:
        return Claims("no model has been cleaned yet.", [])
    first, latest = curve.iloc[0], curve.iloc[-1]
    split = evidence.settings.main_split
    move = (
        f"{name_split(split)}, accuracy went from {first['mean']:.1%} to {latest['mean']:.1%} in "
        f"{write_count(latest['round'], 'step')}"
    )
    interval = f"95% interval over documents: {latest['low']:.1%} to {latest['high']:.1%}"
    name = f"{latest['arm']}/{latest['round']}"
    details = [f"The latest model, “{name}”, has {latest['mean']:.1%} ({interval})."]
    if split == TEST:
        return Claims(f"{move}.", details, (NO_VERDICT,))

    comparisons = evidence.comparisons
    details += [_write_gap(comparison) for _, comparison in comparisons.iterrows()]
    verdict = comparisons.query("kind == 'start'")["verdict"].iloc[0]
    verdicts = (*_list_reservations(evidence, verdict), *_write_original(evidence))
    return Claims(f"{move}: {CHANGES[verdict]} on these documents.", details, verdicts)


def _write_original(evidence: Evidence) -> tuple[str, ...]:
    """Return a sentence on the researcher's fitted model, if it has a score."""
    scores = evidence.baselines[evidence.baselines["name"] == ORIGINAL]["value"]
    return tuple(f"The original model, as it was fitted, scores {score:.1%}." for score in scores)


def tabulate_marks(evidence: Evidence) -> pd.DataFrame:
    """Return the `mark` that is in force on each `feature` that has one."""
    submissions = evidence.list_submissions(evidence.settings.arm[0].name)
    marks = combine_marks(Batch.read(submission.answers) for submission in submissions)
    rows = [(feature, mark.value) for feature, mark in marks.items()]
    return pd.DataFrame(rows, columns=["feature", "mark"])


def _list_reservations(evidence: Evidence, verdict: str) -> Iterator[str]:
    """Accuracy can rise by a mere shift in bias, so say what speaks against a real gain."""
    for auc in evidence.auc_changes.itertuples():
        if auc.high < 0 and verdict != WORSE:
            yield f"But AUC fell by {-auc.difference:.3f}."
    comparisons = evidence.comparisons
    ahead = comparisons[(comparisons["kind"] != "start") & (comparisons["verdict"] == WORSE)]
    if len(ahead):
        names = join_with_and(f"“{name}”" for name in ahead["against"])
        yield f"The model stays clearly below {names}."


def _write_gap(comparison: pd.Series) -> str:
    side = "below" if comparison["difference"] < 0 else "above"
    interval = f"{100 * comparison['low']:+.1f} to {100 * comparison['high']:+.1f}"
    gap = f"{write_points(comparison['difference'])} {side} “{comparison['against']}”"
    return f"That is {gap} ({interval.replace('-', '−')})."

"""What sweeps and plans keep of a simulated rate study."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd

from crowdclean.core.verdicts import BETTER, HIGHER, LEVEL, LOWER, WORSE, correct_holm
from crowdclean.tasks.evidence import Contrast, Evidence, Findings, Sample
from crowdclean.tasks.rate import tables
from crowdclean.tasks.rate.changes import Counts, Pair, compare_changes, estimate_change

_FIRST_LOOK = "first look"  # What an arm's second look is set against.


def list_findings(evidence: Evidence) -> Findings:
    """Return each arm's change in trust, tested against its first look and against other arms.

    A sweep counts gains and losses, so a rise in trust is called better, and a fall worse.
    """
    arms = tables.tabulate_arms(evidence).assign(round=1)
    measures = arms[["arm", "round"]].assign(trust_change=arms["change"])
    within = arms.assign(against=_FIRST_LOOK, kind="start", difference=arms["change"])
    between = tables.tabulate_comparisons(evidence).assign(round=1, kind="arm")
    tests = pd.concat([table for table in (within, between) if len(table)], ignore_index=True)
    tests["verdict"] = tests["verdict"].replace({HIGHER: BETTER, LOWER: WORSE})
    return Findings(measures, tests[["arm", "round", "against", "kind", "difference", "verdict"]])


def take_sample(evidence: Evidence) -> Sample:
    """Return each worker's two answers, with the report's tests of them."""
    paths = {arm.name: tables.list_pairs(evidence, arm.name) for arm in evidence.settings.arm}
    rivals = tables.list_rivals(evidence.settings)
    return Sample(paths, partial(_compare, rivals))


def _compare(
    rivals: Sequence[tuple[str, str]], paths: Mapping[str, Sequence[Pair]]
) -> list[Contrast]:
    """Set the arms against each other or, if there is only one, against its first look."""
    counts = {arm: Counts.tally(pairs) for arm, pairs in paths.items()}
    if not rivals:
        (arm,) = counts
        change = estimate_change(counts[arm])
        return [Contrast("trust", arm, _FIRST_LOOK, change.difference, change.p < LEVEL)]

    estimates = [compare_changes(counts[arm], counts[other]) for arm, other in rivals]
    corrected = correct_holm(np.array([estimate.p for estimate in estimates]), len(rivals))
    contrasts = []
    for names, estimate, p in zip(rivals, estimates, corrected, strict=True):
        contrasts.append(Contrast("change_in_trust", *names, estimate.difference, p < LEVEL))
    return contrasts

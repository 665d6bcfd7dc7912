"""Who trusted the model before and after: by worker, by arm, and between arms."""

import math
from itertools import combinations

import pandas as pd

from crowdclean.core.answers import Submission
from crowdclean.core.intervals import compute_wilson_interval
from crowdclean.core.verdicts import HIGHER, LOWER, correct_holm, reach_verdict
from crowdclean.settings import Settings
from crowdclean.tasks.evidence import Evidence
from crowdclean.tasks.progress import has_ended
from crowdclean.tasks.rate.changes import (
    Counts,
    Estimate,
    Pair,
    compare_changes,
    estimate_change,
)
from crowdclean.tasks.rate.content import AFTER, BEFORE, HOW, TRUST, WHY, YES, RateContent

_ARM_COLUMNS = [
    *("arm", "explained", "n_documents", "n_mistakes", "n"),
    *("before", "before_low", "before_high", "after", "after_low", "after_high"),
    *("n_lost", "n_gained", "change", "low", "high", "p"),
]


def tabulate_ratings(evidence: Evidence) -> pd.DataFrame:
    """Return what each worker whose work is in use answered, with a row for each look.

    The texts are missing where an export withholds them.
    """
    rows = []
    for arm in evidence.settings.arm:
        for submission in evidence.list_submissions(arm.name):
            given = _read_answers(submission)
            for look in (BEFORE, AFTER):
                answers = [given.get((question, look)) for question in (TRUST, WHY, HOW)]
                rows.append((arm.name, submission.worker, look, *answers))
    return pd.DataFrame(rows, columns=["arm", "worker", "look", TRUST, WHY, HOW])


def tabulate_arms(evidence: Evidence) -> pd.DataFrame:
    """Return the shares who trust, and their change, for each arm that has answers."""
    rows = []
    for name, counts in _count_arms(evidence).items():
        arm = evidence.settings.get_arm(name)
        content = evidence.read_content(evidence.list_submissions(arm.name)[0])
        assert isinstance(content, RateContent)
        shown = (arm.explains, len(content.explanations), content.n_mistakes)
        before = (counts.before, *compute_wilson_interval(counts.before, counts.n))
        after = (counts.after, *compute_wilson_interval(counts.after, counts.n))
        estimate = _hold_back_test(evidence, estimate_change(counts), name)
        change = (counts.n_lost, counts.n_gained, *estimate)
        rows.append((arm.name, *shown, counts.n, *before, *after, *change))
    table = pd.DataFrame(rows, columns=_ARM_COLUMNS)
    return _add_verdicts(table, "change", n_tests=len(evidence.settings.arm))


def tabulate_comparisons(evidence: Evidence) -> pd.DataFrame:
    """Return the difference between the changes of each pair of arms that have answers."""
    counts = _count_arms(evidence)
    rivals = list_rivals(evidence.settings)
    rows = []
    for arm, other in rivals:
        if arm in counts and other in counts:
            estimate = compare_changes(counts[arm], counts[other])
            rows.append((arm, other, *_hold_back_test(evidence, estimate, arm, other)))
    table = pd.DataFrame(rows, columns=["arm", "against", *Estimate._fields])
    return _add_verdicts(table, "difference", n_tests=len(rivals))


def list_rivals(settings: Settings) -> list[tuple[str, str]]:
    """Return each pair of arms. The second is one without explanations, or else the earlier."""
    controls_first = sorted(settings.arm, key=lambda arm: arm.explains)
    return [(arm.name, other.name) for other, arm in combinations(controls_first, 2)]


def list_pairs(evidence: Evidence, arm: str) -> list[Pair]:
    """Return whether each worker whose work is in use trusted the model, at either look."""
    pairs = []
    for given in map(_read_answers, evidence.list_submissions(arm)):
        pairs.append((given[TRUST, BEFORE] == YES, given[TRUST, AFTER] == YES))
    return pairs


def _hold_back_test(evidence: Evidence, estimate: Estimate, *arms: str) -> Estimate:
    """Leave out the p-value while any of these arms expects more work."""
    if all(has_ended(evidence, arm) for arm in arms):
        return estimate
    return estimate._replace(p=math.nan)


def _read_answers(submission: Submission) -> dict[tuple[str, str], str]:
    return {(question, look): str(value) for question, look, value in submission.answers}


def _count_arms(evidence: Evidence) -> dict[str, Counts]:
    """Leave out the arms that have no answers yet."""
    counts = {}
    for arm in evidence.settings.arm:
        if pairs := list_pairs(evidence, arm.name):
            counts[arm.name] = Counts.tally(pairs)
    return counts


def _add_verdicts(table: pd.DataFrame, column: str, n_tests: int) -> pd.DataFrame:
    """Correct for all the tests that the design plans, also those that lack answers so far."""
    corrected = correct_holm(table["p"].to_numpy(dtype=float), n_tests)
    verdicts = []
    for difference, p in zip(table[column], corrected, strict=True):
        verdicts.append(reach_verdict(difference, p, HIGHER, LOWER))
    return table.assign(p_corrected=corrected, verdict=verdicts)

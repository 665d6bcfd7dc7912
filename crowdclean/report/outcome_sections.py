"""What the section on human outcomes shows."""

import math
from dataclasses import dataclass

from crowdclean.analysis.measures import Measure, list_measures, tabulate_worker_outcomes
from crowdclean.analysis.outcomes import tabulate_outcome_comparisons, tabulate_outcomes
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.rows import Row, list_rows


@dataclass(frozen=True)
class OutcomeSection:
    """One outcome in every arm.

    Attributes:
        measure: What it is.
        means: Its rows of the `outcomes` table.
        comparisons: Its rows of the `outcome_comparisons` table.
        axis_end: The value at the right end of the bars that draw the intervals.
    """

    measure: Measure
    means: list[Row]
    comparisons: list[Row]
    axis_end: float


def describe_outcomes(snapshot: Snapshot) -> list[OutcomeSection]:
    """Return a section for each outcome, or none while nobody has work in use."""
    by_worker = tabulate_worker_outcomes(snapshot)
    if by_worker.empty:
        return []
    means = tabulate_outcomes(snapshot, by_worker)
    comparisons = tabulate_outcome_comparisons(snapshot, by_worker)

    sections = []
    for measure in list_measures(snapshot):
        own_means = means[means["outcome"] == measure.name]
        own_comparisons = comparisons[comparisons["outcome"] == measure.name]
        axis_end = measure.most
        if math.isinf(axis_end):
            highest = own_means[["mean", "high"]].fillna(0).max(axis=None)
            axis_end = max(1, math.ceil(highest))
        section = OutcomeSection(
            measure, list_rows(own_means), list_rows(own_comparisons), axis_end
        )
        sections.append(section)
    return sections

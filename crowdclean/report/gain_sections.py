"""What the section on labelled samples shows."""

from dataclasses import dataclass

from crowdclean.analysis.labelling.outcomes import read_outcomes
from crowdclean.analysis.labelling.sentences import describe_outcome
from crowdclean.analysis.labelling.tables import tabulate_gains
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.rows import Row, list_rows


@dataclass(frozen=True)
class GainsSection:
    """A study's labellings.

    Attributes:
        current: The sentences about each one that compares the models as they are now.
        rows: The rows of the `gains` table, which has the earlier ones too.
    """

    current: list[list[str]]
    rows: list[Row]


def describe_gains(snapshot: Snapshot) -> GainsSection | None:
    """Return the section, or None if the study has no labelling."""
    outcomes = read_outcomes(snapshot)
    if not outcomes:
        return None
    current = [describe_outcome(snapshot, outcome) for outcome in outcomes if outcome.stands]
    return GainsSection(current, list_rows(tabulate_gains(outcomes)))

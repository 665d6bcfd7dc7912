"""The study's result in sentences. A null or harmful result is said as plainly as a gain."""

from dataclasses import dataclass

from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot


@dataclass(frozen=True)
class Conclusion:
    headline: str
    details: tuple[str, ...]
    caveats: tuple[str, ...]

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.details, *self.caveats])


def write_conclusion(snapshot: Snapshot) -> Conclusion:
    """Return the study's result in sentences, with all that qualifies it."""
    headline, details = snapshot.task_kind.conclude(SnapshotEvidence(snapshot))
    if snapshot.tags:
        headline = f"{', '.join(snapshot.tags)}: {headline}"
    headline = headline[0].upper() + headline[1:]
    return Conclusion(headline, tuple(details), tuple(list_caveats(snapshot)))

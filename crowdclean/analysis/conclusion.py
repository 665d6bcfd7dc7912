"""A study's result in sentences."""

from dataclasses import dataclass

from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.labelling.leading import lead_with_gains
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.without_labels import lead_with_evidence
from crowdclean.core.names import capitalise


@dataclass(frozen=True)
class Conclusion:
    """A study's result in sentences, with all that qualifies it.

    `Results.answer` returns one, and the report opens with the same sentences. They are about
    accuracy on the first out-of-domain set. Without one, they give what is known without labels,
    the accuracy in domain, and no verdict, until a labelling has measured the gain.

    A cleaning study claims a gain or a loss only from a primary comparison that is
    significant at the 5% level, and states a null or harmful result as plainly as a gain.

    Printing a conclusion gives the headline, the details and the caveats, one to a line. The
    wording is for people and may change; a program should read `Results.comparisons`.

    Attributes:
        headline: A few sentences that answer the study's question. It opens by saying so if the
            workers were simulated, or if the votes were re-analysed under other settings. In a
            cleaning study it gives each arm's accuracy, and says which arm won and whether the
            arms beat the gold standard and the baselines, which need no crowd.
        details: The figures behind the headline, with their 95% intervals: one entry for each
            arm that has a result.
        caveats: What a reader must know before relying on the result, such as unfinished rounds
            or excluded work. The study file's `note` comes last.
        verdicts: What follows the headline's first sentence.

    Example:
        >>> from crowdclean import Conclusion
        >>> conclusion = Conclusion(
        ...     headline="Out of domain, accuracy went from 52.0% to 81.0%.",
        ...     details=(),
        ...     caveats=("Unfinished, so figures may change: “crowd”.",),
        ... )
        >>> print(conclusion)
        Out of domain, accuracy went from 52.0% to 81.0%.
        Unfinished, so figures may change: “crowd”.
    """

    headline: str
    details: tuple[str, ...]
    caveats: tuple[str, ...]
    verdicts: str = ""

    def __str__(self) -> str:
        return "\n".join([self.headline, *self.details, *self.caveats])


def write_conclusion(snapshot: Snapshot) -> Conclusion:
    """Return the study's result in sentences, with all that qualifies it."""
    claims = snapshot.task_kind.conclude(SnapshotEvidence(snapshot))
    claims = lead_with_gains(snapshot, claims) or lead_with_evidence(snapshot, claims)
    opening = claims.headline
    if snapshot.tags:
        opening = f"{', '.join(snapshot.tags)}: {opening}"
    return Conclusion(
        headline=" ".join([capitalise(opening), *claims.verdicts]),
        details=tuple(claims.details),
        caveats=tuple(list_caveats(snapshot)),
        verdicts=" ".join(claims.verdicts),
    )

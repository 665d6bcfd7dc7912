"""A study's result in sentences."""

from dataclasses import dataclass

from crowdclean.analysis.caveats import list_caveats
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot


@dataclass(frozen=True)
class Conclusion:
    """A study's result in sentences, with all that qualifies it.

    `Results.answer` returns one, and the report opens with the same sentences. They are about
    accuracy on the first out-of-domain set or, if the study has none, on the in-domain test set.
    A cleaning study claims a gain or a loss only if it is significant at the 5% level after
    Holm's correction, and states a null or harmful result as plainly as a gain.

    Printing a conclusion gives the headline, the details and the caveats, one to a line. The
    wording is for people and may change; a program should read `Results.comparisons`.

    Attributes:
        headline: One sentence that answers the study's question. It opens by saying so if the
            workers were simulated, or if the votes were re-analysed under other settings. In a
            cleaning study a second one says whether the arms beat the baselines, which need no
            crowd.
        details: The figures behind the headline, with their 95% intervals: one entry for each
            arm that has a result.
        caveats: What a reader must know before relying on the result, such as unfinished rounds
            or excluded work. The study file's `note` comes last.

    Example:
        >>> from crowdclean import Conclusion
        >>> conclusion = Conclusion(
        ...     headline="Out of domain, “crowd” improved the model.",
        ...     details=(),
        ...     caveats=("Unfinished, so figures may change: “crowd”.",),
        ... )
        >>> print(conclusion)
        Out of domain, “crowd” improved the model.
        Unfinished, so figures may change: “crowd”.
    """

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

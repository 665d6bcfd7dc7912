"""The place of labelled samples in a study's conclusion."""

from crowdclean.analysis.labelling.outcomes import Outcome, read_outcomes
from crowdclean.analysis.labelling.sentences import write_results
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.names import capitalise
from crowdclean.tasks.evidence import Claims

_IN_DOMAIN = "A model that loses a shortcut often scores lower there."


def lead_with_gains(snapshot: Snapshot, claims: Claims) -> Claims | None:
    """Return the claims with the measured gains first, if the study has no other real-world score.

    Every finished labelling of the present models is named, oldest first, so none is picked for
    its result. Labels that are not people's never lead a study of people. Without any, it is None.
    """
    if snapshot.settings.main_split != TEST or not snapshot.task_kind.retrains:
        return None
    outcomes = list_leading(snapshot)
    if not outcomes:
        return None
    headline, *verdicts = write_results(snapshot, outcomes)
    in_domain = f"{capitalise(claims.headline)} {_IN_DOMAIN}"
    return Claims(headline[0].lower() + headline[1:], [in_domain, *claims.details], tuple(verdicts))


def list_leading(snapshot: Snapshot) -> list[Outcome]:
    """Return the labellings on which the study's conclusion may rest."""
    leading = []
    for outcome in read_outcomes(snapshot):
        is_as_real = snapshot.study.simulated or not outcome.follow_up.study.simulated
        if outcome.has_result and is_as_real:
            leading.append(outcome)
    return leading

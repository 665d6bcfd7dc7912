"""Studies that began under an earlier version of `focus`, of which no copy is kept.

Their stored scores stand, but training one of their models again can give other scores.
"""

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.values import FOCUS_VERSION

_WHY = "The study began under an earlier version of focus, which weighed words differently."

# What to say beside the stored results, and beside those of a replay.
STORED_CAVEAT = (
    f"{_WHY} Its recorded scores stand. A focus arm's consensus, and any of its models that is "
    "taken out or trained from now on, use today's method and need not give the recorded scores."
)
REPLAYED_CAVEAT = f"{_WHY} So these scores need not be the recorded ones."


def list_older_arms(snapshot: Snapshot) -> list[str]:
    """Return the arms that began under an earlier `focus`, and that would now get today's."""
    if snapshot.study.versions.get("focus") == FOCUS_VERSION:
        return []
    names = []
    for began_as, arm in zip(snapshot.study.settings.arm, snapshot.settings.arm, strict=True):
        if began_as.effect == "focus" and arm.effect == "focus":
            names.append(arm.name)
    return names


def has_older_results(snapshot: Snapshot, arm: str) -> bool:
    """Return whether an arm's scores and summaries may come from an earlier `focus`.

    Those of a replay never do, because it has trained every model again.
    """
    return not snapshot.reanalysis and arm in list_older_arms(snapshot)

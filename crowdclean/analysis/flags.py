"""Work that a researcher should look at. A flag is no verdict, and changes no result."""

from collections import Counter
from collections.abc import Sequence

from crowdclean.analysis.work import Work
from crowdclean.core.votes import Mark, Vote

_NEARLY_ALL = 0.95
_FEWEST_IF_CUT_SHORT = 10  # A few votes of a task that was barely begun may well be all the same.
_VERBS = {Mark.VETO: "crossed out", Mark.ENDORSE: "endorsed"}


def flag_tasks(work: Work) -> dict[int, str]:
    """Return a flag, by the task's id, for each sent task whose answers hardly tell features apart.

    These are "marked nothing", and "crossed out" or "endorsed" with "everything" or "nearly
    everything". A trust task has no features, and so no flag. Nor has a batch of a list's marks,
    which holds only the features that were chosen for it.
    """
    if work.settings.is_open_ended:
        return {}
    flags = {}
    for task in work.tasks:
        votes = work.list_votes(task) if task.is_submitted else []
        is_barely_begun = task.was_cut_short and len(votes) < _FEWEST_IF_CUT_SHORT
        if not is_barely_begun and (flag := _flag_votes(votes)):
            flags[task.id] = flag
    return flags


def _flag_votes(votes: Sequence[Vote]) -> str | None:
    if not votes:
        return None
    counts = Counter(vote.mark for vote in votes)
    if counts[Mark.KEEP] == len(votes):
        return "marked nothing"
    for mark, verb in _VERBS.items():
        if counts[mark] == len(votes):
            return f"{verb} everything"
        if counts[mark] >= _NEARLY_ALL * len(votes):
            return f"{verb} nearly everything"
    return None

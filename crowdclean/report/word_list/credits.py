"""Who made each mark that is in force, and who disagrees with it."""

from collections import defaultdict
from typing import NamedTuple

from crowdclean.core.names import join_with_and
from crowdclean.core.votes import Mark
from crowdclean.runner.chain import Chain, Step

VERBS = {Mark.VETO: "crossed out", Mark.ENDORSE: "endorsed", Mark.KEEP: "unmarked"}
_DEEDS = {Mark.VETO: "crossed it out", Mark.ENDORSE: "endorsed it"}


class Credit(NamedTuple):
    """A mark in force.

    Attributes:
        mark: A veto or an endorsement.
        note: Who made it and whom it overrules, as in "crossed out by Ann".
        is_disputed: Whether somebody else's latest mark on the feature is the opposite one.
    """

    mark: Mark
    note: str
    is_disputed: bool


def name_sender(step: Step) -> str:
    """Return the name under which a step was sent, or its worker's pseudonym."""
    assert step.worker
    return step.worker.participant or step.worker.name


def is_shared(chain: Chain) -> bool:
    """Return whether several people have sent steps, so that it is worth saying who did what."""
    return len(set(map(name_sender, chain.steps))) > 1


def credit_marks(chain: Chain) -> dict[str, Credit]:
    """Return each mark in force with its credit. An undo is nobody's opinion of a feature."""
    opinions: dict[str, dict[str, Mark]] = defaultdict(dict)
    authors = {}
    for step in chain.in_use[1:]:
        if step.undoes is None and not step.is_undone:
            for feature, mark in step.marks.items():
                opinions[feature][name_sender(step)] = mark
                authors[feature, mark] = name_sender(step)

    credits = {}
    names_authors = is_shared(chain)
    for feature, mark in chain.marks.items():
        note = VERBS[mark]
        if names_authors and (author := authors.get((feature, mark))):
            note += f" by {author}"
        opposite = Mark.ENDORSE if mark is Mark.VETO else Mark.VETO
        overruled = [name for name, own in opinions[feature].items() if own is opposite]
        if overruled:
            note += f", but {join_with_and(overruled)} had {_DEEDS[opposite]}"
        credits[feature] = Credit(mark, note, bool(overruled))
    return credits

"""What the workers of a cleaning task are shown, and how their ticks are read."""

from dataclasses import dataclass, field

from crowdclean.tasks.content import TaskContent
from crowdclean.tasks.kind import Form


@dataclass(frozen=True)
class Marks:
    """What a form says about each feature. Listed features are in the order of the page.

    Attributes:
        vetoed: The listed features that are crossed out.
        endorsed: The good clues: the listed ones, then the added ones.
        unmarked: The other listed features.
        added: The endorsed features that were not listed, sorted.
        contradicted: The unmarked features that were ticked both ways.
        unseen: The unmarked features that were never in view. Only the page's script can tell, so
            a form without the field `seen` has none.
    """

    vetoed: list[str] = field(default_factory=list)
    endorsed: list[str] = field(default_factory=list)
    unmarked: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    contradicted: list[str] = field(default_factory=list)
    unseen: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class CleanContent(TaskContent):
    """One model's explanations of some documents.

    Attributes:
        can_endorse: Whether workers have three answers, and not only the paper's two.
    """

    can_endorse: bool = False

    @property
    def features(self) -> list[str]:
        """The features that are listed for a vote, in order of first appearance."""
        features: dict[str, float] = {}
        for explanation in self.explanations:
            features |= explanation.weights
        return list(features)

    def read_marks(self, form: Form) -> Marks:
        """Return what a form or a draft says, without checking that it fits the documents.

        Both the page and the stored answers come from this, so they cannot disagree.
        """
        crossed = set(form.get("veto", ()))
        ticked: set[str] = set()
        if self.can_endorse:
            # A list of further features in which nothing is chosen sends an empty value.
            ticked = set(form.get("endorse", ())) - {""}

        listed = self.features
        marks = Marks(added=sorted(ticked.difference(listed)))
        for feature in listed:
            if feature in crossed and feature in ticked:
                marks.contradicted.append(feature)
                marks.unmarked.append(feature)
            elif feature in crossed:
                marks.vetoed.append(feature)
            elif feature in ticked:
                marks.endorsed.append(feature)
            else:
                marks.unmarked.append(feature)
        marks.endorsed.extend(marks.added)
        if "seen" in form:
            marks.unseen.update(set(marks.unmarked).difference(form["seen"]))
        return marks

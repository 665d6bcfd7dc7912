"""What has come of a study's labellings."""

import math
from dataclasses import dataclass
from functools import cached_property

from crowdclean.analysis.labelling.compared import is_unchanged
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.verdicts import UNCLEAR, UNTESTED
from crowdclean.runner.labelling import FollowUp, read_follow_ups
from crowdclean.settings.labelling import Labelling
from crowdclean.tasks.label.gain import Gain, Tally, choose_risk, count_labels, estimate_gain

_NO_GAIN_YET = Gain(math.nan, math.nan, math.nan, UNTESTED)


@dataclass(frozen=True)
class Outcome:
    """One labelling with its labels, wherever they were given.

    Attributes:
        follow_up: The labelling.
        labels: The label of each drawn document that has one, by id.
        is_current: Whether both names still stand for the models that were compared.
        is_superseded: Whether a later labelling has taken over its sample.
    """

    follow_up: FollowUp
    labels: dict[str, str]
    is_current: bool
    is_superseded: bool

    @property
    def design(self) -> Labelling:
        """What the labelling froze when it started."""
        return self.follow_up.design

    @property
    def labellers(self) -> str:
        """Who labels."""
        return self.design.labellers

    @property
    def stands(self) -> bool:
        """Whether it is the latest word on two models as they are now."""
        return self.is_current and not self.is_superseded

    @property
    def is_void(self) -> bool:
        """Whether it was closed before any label came, and so has told nobody anything."""
        return self.follow_up.is_closed and not self.labels

    @property
    def has_result(self) -> bool:
        """Whether it gives a gain for two models as they are now."""
        return self.stands and self.is_finished and not self.is_void

    @property
    def n_labelled(self) -> int:
        """The number of drawn documents that have all their answers."""
        return len(self.labels)

    @property
    def is_finished(self) -> bool:
        """Whether the whole sample is in, or no more of it will come. Until then there is no gain.

        Closing early cannot flatter a model, since the interval allows for any missing label.
        """
        return self.follow_up.is_closed or self.n_labelled == len(self.design.sample)

    @cached_property
    def tally(self) -> Tally:
        """What the labels say of the two models."""
        sample = self.design.sample
        return count_labels((self.labels.get(drawn.id), drawn.new, drawn.old) for drawn in sample)

    @cached_property
    def gain(self) -> Gain:
        """The new model's gain over the old one."""
        return self._estimate(self.tally, self.design.n_differing)

    @cached_property
    def gain_over_reset(self) -> Gain:
        """The new model's gain over the threshold reset, as far as these labels can tell.

        The drawn documents on which those two differ are a random sample of all such documents
        that could be drawn. The others might go either way, so they widen the interval by their
        share, and leave no estimate.
        """
        design = self.design
        rows = []
        for drawn in design.sample:
            if drawn.new != drawn.reset:
                rows.append((self.labels.get(drawn.id), drawn.new, drawn.reset))
        gain = self._estimate(count_labels(rows), design.n_reset_covered)
        uncovered = (design.n_reset_differing - design.n_reset_covered) / design.n_documents
        if not uncovered or not self.is_finished:
            return gain
        low, high = gain.low - uncovered, gain.high + uncovered
        return Gain(math.nan, low, high, UNCLEAR if low <= 0 <= high else gain.verdict)

    def _estimate(self, tally: Tally, n_differing: int) -> Gain:
        if not self.is_finished:
            return _NO_GAIN_YET
        return estimate_gain(
            tally,
            n_differing=n_differing,
            n_documents=self.design.n_documents,
            n_classes=len(self.follow_up.study.classes),
            risk=choose_risk(self.design.n_doublings),
        )


def read_outcomes(snapshot: Snapshot) -> list[Outcome]:
    """Return each labelling of the study's models, oldest first.

    A re-analysis has other models than those that were compared, and so has none.
    """
    if snapshot.reanalysis:
        return []
    follow_ups = read_follow_ups(snapshot.study)
    labels_by_name = {follow_up.study.name: follow_up.labels for follow_up in follow_ups}
    outcomes = []
    for position, follow_up in enumerate(follow_ups):
        design = follow_up.design
        labels = {}
        for drawn in design.sample:
            if drawn.id in labels_by_name[drawn.asked_in]:
                labels[drawn.id] = labels_by_name[drawn.asked_in][drawn.id]
        is_current = is_unchanged(snapshot, design.new) and is_unchanged(snapshot, design.old)
        later = [_name_question(other.design) for other in follow_ups[position + 1 :]]
        outcomes.append(Outcome(follow_up, labels, is_current, _name_question(design) in later))
    return outcomes


def find_outcome(snapshot: Snapshot, name: str) -> Outcome:
    """Return the labelling of this name, which must exist."""
    return next(found for found in read_outcomes(snapshot) if found.follow_up.study.name == name)


def _name_question(design: Labelling) -> tuple[str, ...]:
    return design.new.name, design.old.name, design.answers_hash, design.labellers

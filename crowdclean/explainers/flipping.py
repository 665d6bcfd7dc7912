"""The search for a few changes to one document that make the model predict another class.

A *plan* has an entry for each candidate feature: the stand-in that it gets, or `KEPT`. A matrix of
plans is plans by candidates.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from crowdclean.core.values import Array
from crowdclean.explainers.moving import differ
from crowdclean.modalities.perturber import KEPT, Changes, Perturber
from crowdclean.models.classifier import Answers

_TINY = np.finfo(float).tiny
_RANDOM_PLANS = 1000


class Outcome(NamedTuple):
    """Some changes to a document, each of which counts, and what the model makes of them all.

    Attributes:
        features: The changed features.
        stand_ins: The stand-in of each.
        weights: The probability that the document's class regains if that change alone is undone.
        label: The class that the model predicts with all the changes.
    """

    features: Array
    stand_ins: Array
    weights: Array
    label: int


class FlipSearch:
    """The ways of changing some of one document's features.

    Attributes:
        perturber: The documents and their model.
        row: The document.
        candidates: The features that may be changed.
        label: The document's predicted class.
        rivals: The other classes, likeliest first.
    """

    def __init__(self, perturber: Perturber, row: int, candidates: Array) -> None:
        self.perturber = perturber
        self.row = row
        self.candidates = candidates
        self.label = perturber.labels[row]
        likeliest_first = np.argsort(-perturber.probabilities[row], kind="stable")
        self.rivals = likeliest_first[likeliest_first != self.label]

    def descend(self, rivals: Array, max_changes: int, *, thorough: bool) -> Array:
        """Return the plan found by making, again and again, the change that helps the rivals most.

        It ends at a flip, at `max_changes`, or when no change helps. The change that flips is the
        mildest one to its feature that does.
        """
        positions, stand_ins = self._list_moves(thorough=thorough)
        plan = np.full(len(self.candidates), KEPT)
        [pull] = self._measure_pulls(self.perturber.probabilities[[self.row]], rivals)
        while len(positions) and np.count_nonzero(plan != KEPT) < max_changes:
            plans = _vary(plan, positions, stand_ins)
            answers = self.perturber.answer_changes(self._as_changes(plans))
            pulls = self._measure_pulls(answers.probabilities, rivals)
            flipping = self._confirm_flips(plans, answers)
            if len(flipping):
                best_position = positions[flipping[pulls[flipping].argmax()]]
                return np.asarray(plans[flipping[positions[flipping] == best_position][0]])

            best = pulls.argmax()
            if pulls[best] <= pull or not differ(pulls[best], pull):
                break
            plan, pull = plans[best], pulls[best]
            is_left = positions != positions[best]
            positions, stand_ins = positions[is_left], stand_ins[is_left]
        return plan

    def guess(self, rng: Generator) -> Array:
        """Return random plans that flip the prediction, those with the fewest changes first.

        They get across flat ground, where no single change helps. All the changes of a plan share
        one stand-in, so that a table's row moves towards a real one.
        """
        chances = np.linspace(0, 2, _RANDOM_PLANS)[:, None]  # Half of the plans change everything.
        is_changed = rng.random((_RANDOM_PLANS, len(self.candidates))) < chances
        stand_ins = rng.integers(self.perturber.n_stand_ins, size=(_RANDOM_PLANS, 1))
        plans = np.unique(np.where(is_changed, stand_ins, KEPT), axis=0)
        answers = self.perturber.answer_changes(self._as_changes(plans))
        flipping = plans[answers.labels != self.label]
        return np.asarray(flipping[np.argsort((flipping != KEPT).sum(axis=1), kind="stable")])

    def settle(self, plan: Array) -> Outcome:
        """Return what the model says of a plan, once its needless changes have been undone.

        In a plan that flips, a change is needless if the flip stands without it. In any other, a
        change is needless if undoing it does not help the document's class.
        """
        while True:
            changed = np.flatnonzero(plan != KEPT)
            plans = np.vstack([_vary(plan, changed, KEPT), plan])
            probabilities, labels = self.perturber.answer_literally(self._as_changes(plans))
            # The rivals' share still tells plans apart when the class's own rounds to 1.
            of_rivals = probabilities[:, self.rivals].sum(axis=1)
            regained = of_rivals[-1] - of_rivals[:-1]
            if labels[-1] != self.label:
                needless = np.flatnonzero(labels[:-1] != self.label)
            else:
                needless = np.flatnonzero((regained <= 0) | ~differ(of_rivals[:-1], of_rivals[-1]))
            if len(needless) == 0:
                return Outcome(self.candidates[changed], plan[changed], regained, labels[-1])
            plan = plans[needless[regained[needless].argmin()]]

    def _list_moves(self, *, thorough: bool) -> tuple[Array, Array]:
        """Return each possible change as its candidate's position and its stand-in."""
        stand_ins = []
        for feature in self.candidates:
            stand_ins.append(self.perturber.list_stand_ins(self.row, feature, thorough=thorough))
        positions = np.repeat(np.arange(len(stand_ins)), list(map(len, stand_ins)))
        return positions, np.concatenate(stand_ins)

    def _measure_pulls(self, probabilities: Array, rivals: Array) -> Array:
        """Return the odds of these rivals against the document's class."""
        own = np.maximum(probabilities[:, self.label], _TINY)
        return np.asarray(probabilities[:, rivals].sum(axis=1) / own)

    def _confirm_flips(self, plans: Array, answers: Answers) -> Array:
        flipping = np.flatnonzero(answers.labels != self.label)
        if self.perturber.copies_are_literal or len(flipping) == 0:
            return flipping
        literal = self.perturber.answer_literally(self._as_changes(plans[flipping]))
        return np.asarray(flipping[literal.labels != self.label])

    def _as_changes(self, plans: Array) -> Changes:
        features = np.broadcast_to(self.candidates, plans.shape)
        return Changes(np.full(len(plans), self.row), features, plans)


def _vary(plan: Array, positions: Array, stand_ins: Array | int) -> Array:
    """Return a copy of the plan for each position, with the entry there replaced."""
    plans = np.tile(plan, (len(positions), 1))
    plans[np.arange(len(positions)), positions] = stand_ins
    return plans

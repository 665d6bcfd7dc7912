"""Batches of marks, and what holds after a sequence of them.

One rule gives the marks in force: the latest mark on a feature wins. An undo obeys it too, since it
is stored with the marks that put things back.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from crowdclean.core.answers import Answer
from crowdclean.core.votes import Mark
from crowdclean.tasks.clean import MARK

UNDO = "undo"  # The question whose answer is the number of the step that a batch undoes.


class Batch(NamedTuple):
    """What one person sent at once.

    Attributes:
        marks: The new mark of each feature. `Mark.KEEP` takes an earlier one back.
        undoes: The number of the step that it undoes, if it is an undo.
    """

    marks: dict[str, Mark]
    undoes: int | None = None

    @classmethod
    def read(cls, answers: Iterable[Answer]) -> Self:
        """Return the batch that was stored as these answers."""
        marks = {}
        undoes = None
        for question, feature, value in answers:
            if question == MARK:
                marks[feature] = Mark(str(value))
            elif question == UNDO:
                undoes = int(value)
        return cls(marks, undoes)

    def list_answers(self) -> list[Answer]:
        """Return the answers to store."""
        answers = [Answer(MARK, feature, mark.value) for feature, mark in self.marks.items()]
        if self.undoes is not None:
            answers.append(Answer(UNDO, "", self.undoes))
        return answers


def combine_marks(batches: Iterable[Batch]) -> dict[str, Mark]:
    """Return the vetoes and endorsements in force after these batches, sorted by feature."""
    latest: dict[str, Mark] = {}
    for batch in batches:
        latest |= batch.marks
    return {feature: mark for feature, mark in sorted(latest.items()) if mark is not Mark.KEEP}


def count_marks(marks: Mapping[str, Mark]) -> str:
    """Return, in words, how many vetoes and endorsements these are."""
    counts = Counter(marks.values())
    return f"{counts[Mark.VETO]:,} vetoed and {counts[Mark.ENDORSE]:,} endorsed"


def find_undone(batches: Mapping[int, Batch]) -> dict[int, int]:
    """Return the number of each step that is undone, with the number of the step that undid it.

    An undo that has itself been undone does not count.
    """
    undone: dict[int, int] = {}
    for number in sorted(batches, reverse=True):
        target = batches[number].undoes
        if target is not None and number not in undone:
            undone[target] = number
    return undone


def plan_undo(batches: Mapping[int, Batch], number: int) -> Batch:
    """Return the batch that leaves the marks as they would be if this step had never been sent.

    Args:
        batches: The steps in use, by their numbers and in order.
        number: The step to undo, which is among them.
    """
    undone = find_undone({**batches, max(batches) + 1: Batch({}, number)})
    standing = []
    for step, batch in batches.items():
        if batch.undoes is None and step not in undone:
            standing.append(batch)
    wanted = combine_marks(standing)
    in_force = combine_marks(batches.values())

    marks = {}
    for feature in _trace_origin(batches, number).marks:
        if wanted.get(feature) != in_force.get(feature):
            marks[feature] = wanted.get(feature, Mark.KEEP)
    return Batch(marks, number)


def _trace_origin(batches: Mapping[int, Batch], number: int) -> Batch:
    """Follow undos back to the batch of marks that they are about, as far as it is in use."""
    batch = batches[number]
    while batch.undoes is not None and batch.undoes in batches:
        batch = batches[batch.undoes]
    return batch

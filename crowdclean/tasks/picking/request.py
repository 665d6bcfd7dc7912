"""What a pick is given."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from numpy.random import Generator

from crowdclean.core.values import Array
from crowdclean.explainers.explanation import Explanation

# A document that may be picked: its explanation by each of the models that the task shows.
Candidate: TypeAlias = tuple[Explanation, ...]


@dataclass(frozen=True)
class PickRequest:
    """The documents to pick from, and the size of a task.

    Attributes:
        pool: The rows that may be picked.
        explain: Gives the candidate for each of some rows, with at most so many words.
        n_documents: The number of documents in a task.
        n_words: The number of features shown for each.
        rng: The task's own random stream.
        urgency: Gives a factor from 0 to 1 for a feature: how much asking about it now would help.
            Zero means that this path has settled it.
        keep_whole: Whether an explanation must keep all its features. A rule or a "what if" is
            no longer true once one is left out.
        takes_unflipped: Whether to pick among the documents with a "what if" that leaves the
            answer as it is, and not among all the others.
        needs_features: Whether a document must have some feature listed to be picked.
        measure_margins: Gives each of the split's rows a number: negative if a shown model gets it
            wrong, and otherwise the smaller, the nearer one comes to that.
        withheld: The rows that even a pick that looks beyond the pool must leave.
        is_eligible: Whether a pick that weighs its whole pool may take a candidate. The others
            still count towards each feature's importance.
    """

    pool: Sequence[int]
    explain: Callable[[Sequence[int], int], list[Candidate]]
    n_documents: int
    n_words: int
    rng: Generator
    urgency: Callable[[str], float] = lambda feature: 1.0
    keep_whole: bool = False
    takes_unflipped: bool = False
    needs_features: bool = True
    measure_margins: Callable[[], Array] | None = None
    withheld: Collection[int] = ()
    is_eligible: Callable[[Candidate], bool] = lambda candidate: True

    def list_candidates(self, rows: Sequence[int], n_words: int) -> list[Candidate]:
        """Return the candidates among these rows that may be picked."""
        candidates = []
        for candidate in self.explain(rows, n_words):
            has_features = all(explanation.weights for explanation in candidate)
            is_empty = self.needs_features and not has_features
            is_unflipped = any(explanation.flipped is False for explanation in candidate)
            if not is_empty and is_unflipped == self.takes_unflipped:
                candidates.append(candidate)
        return candidates

    def take_in_order(self, rows: Sequence[int]) -> list[Candidate]:
        """Return the first of these rows that may be picked, and explain no more than it takes."""
        waiting = list(rows)
        picked: list[Candidate] = []
        while waiting and len(picked) < self.n_documents:
            n_lacking = self.n_documents - len(picked)
            picked += self.list_candidates(waiting[:n_lacking], self.n_words)
            del waiting[:n_lacking]
        return picked


def list_features(candidate: Candidate) -> list[str]:
    """Return a candidate's features. One that two of its explanations have is there twice."""
    features: list[str] = []
    for explanation in candidate:
        features += explanation.weights
    return features

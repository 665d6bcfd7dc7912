"""Where two models answer the unlabelled documents differently."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdclean.core.values import Array


@dataclass(frozen=True)
class Changes:
    """Two models' probabilities on the same documents, each as documents by classes."""

    classes: Sequence[str]
    before: Array
    after: Array

    @property
    def rows(self) -> Array:
        """The positions of the documents whose predicted class changed."""
        return np.flatnonzero(self.before.argmax(axis=1) != self.after.argmax(axis=1))

    @property
    def share(self) -> float:
        """The share of the documents whose predicted class changed."""
        return len(self.rows) / len(self.before)

    def measure_shares(self) -> dict[str, tuple[float, float]]:
        """Return each class's share of the predictions, before and after."""
        shares = {}
        for position, name in enumerate(self.classes):
            before = np.mean(self.before.argmax(axis=1) == position)
            after = np.mean(self.after.argmax(axis=1) == position)
            shares[name] = (float(before), float(after))
        return shares

    def count_directions(self) -> dict[tuple[str, str], int]:
        """Return how many documents went from each class to each other, the commonest first."""
        moves = zip(self._name_classes(self.before), self._name_classes(self.after), strict=True)
        return dict(Counter(sorted(moves)).most_common())

    def tabulate(self, ids: Sequence[str]) -> pd.DataFrame:
        """Return a row for each changed document, given the ids of all the documents."""
        rows = self.rows
        columns = {
            "document": [ids[row] for row in rows],
            "before": self._name_classes(self.before),
            "after": self._name_classes(self.after),
            "probability_before": self.before[rows].max(axis=1),
            "probability_after": self.after[rows].max(axis=1),
        }
        return pd.DataFrame(columns)

    def _name_classes(self, probabilities: Array) -> list[str]:
        return [self.classes[position] for position in probabilities[self.rows].argmax(axis=1)]

"""Asking a model about copies of documents from which features, such as words, are dropped.

LIME asks about thousands of copies of a document at once, in two small arrays.

Switches: each feature of the document is wired to a numbered switch. Usually each has its own,
but the words of a long text may share some.

Masks: a matrix of ones and zeros, switches by copies, says which switches are on in each copy. A
copy keeps the features whose switches are on. So one matrix of masks serves many documents.

With the features ["moon", "puck", "the"] and the switches [0, 1, 1], the masks

    [[1, 0, 1],
     [0, 1, 1]]

stand for the three copies "moon", "puck the" and "moon puck the".
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.perturber import BATCH_ENTRIES, KEPT, Changes, Perturber
from crowdclean.models.classifier import Answers


class MaskingPerturber(Perturber):
    """A perturber whose features can be dropped. A feature's only stand-in is its absence."""

    n_stand_ins = 1

    @abstractmethod
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[Any]:
        """Yield copies of one document as `model` takes them, in batches of a bounded size.

        Args:
            row: The document.
            switches: The switch of each feature in `list_features(row)`.
            masks: Switches by copies. Copy i keeps the j-th feature if `masks[switches[j], i]`.
        """

    def predict_copies(self, row: int, switches: Array, masks: Array) -> Array:
        """Return the probabilities for the copies of `make_copies`: copies by classes."""
        return np.vstack(list(map(self.model, self.make_copies(row, switches, masks))))

    def predict_own_class(
        self, rows: Sequence[int], switches: Sequence[Array], masks: Array
    ) -> Array:
        """Return the predicted class's probability in copies of documents: documents by copies.

        This is the general path, which probes one document after another. A perturber that knows
        a quicker way to the same answers overrides it.

        Args:
            rows: The documents.
            switches: For each document, the switch of each of its features.
            masks: Switches by copies, the same for all documents.
        """
        answers = []
        for row, own_switches in zip(rows, switches, strict=True):
            probabilities = self.predict_copies(row, own_switches, masks)
            answers.append(probabilities[:, self.labels[row]])
        return np.array(answers)

    @override
    def answer_changes(self, changes: Changes) -> Answers:
        batches = self._merge_batches(self._make_changed_copies(changes))
        return Answers.join(list(map(self.model.answer, batches)))

    @override
    def list_stand_ins(self, row: int, feature: int, *, thorough: bool) -> Array:
        return np.zeros(1, dtype=int)

    @override
    def choose_contrasts(self, rows: Array, features: Array) -> Array:
        return np.zeros(len(rows), dtype=int)

    def _merge_batches(self, batches: Iterable[Any]) -> Iterable[Any]:
        """Return the same copies in fewer batches, if this perturber knows how to join them."""
        return batches

    def _make_changed_copies(self, changes: Changes) -> Iterator[Any]:
        first_of_each_row = np.flatnonzero(np.diff(changes.rows)) + 1
        for copies in np.split(np.arange(len(changes.rows)), first_of_each_row):
            row = changes.rows[copies[0]]
            in_copy, entries = np.nonzero(changes.stand_ins[copies] != KEPT)
            dropped = changes.features[copies[in_copy], entries]
            distinct, dropped_switches = np.unique(dropped, return_inverse=True)

            # The features that no copy drops share the last switch, which stays on.
            features = self.list_features(row)
            switches = np.full(len(features), len(distinct))
            switches[np.searchsorted(features, distinct)] = np.arange(len(distinct))
            masks = np.ones((len(distinct) + 1, len(copies)), dtype=np.float32)
            masks[dropped_switches, in_copy] = 0
            yield from self.make_copies(row, switches, masks)


def split_masks(masks: Array, *, entries_per_copy: int) -> Iterator[Array]:
    """Yield the masks of a few copies at a time, so that a long text needs bounded memory."""
    n_copies = max(1, BATCH_ENTRIES // max(1, entries_per_copy))
    for first in range(0, masks.shape[1], n_copies):
        yield masks[:, first : first + n_copies]

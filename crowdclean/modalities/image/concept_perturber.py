"""Perturbing pictures for our own model, by leaving out the patches of some concepts.

The network has seen each picture once. A copy is only another sum of the same patches' vectors.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.masking_perturber import MaskingPerturber, split_masks
from crowdclean.models.classifier import Classifier
from crowdclean.models.linear import read_linear
from crowdclean.models.patches.concepts import ConceptPooler, ConceptSums
from crowdclean.models.svm import convert_scores_to_probabilities

_TINY = 1e-12


class ConceptPerturber(MaskingPerturber):
    """Pictures whose features are their concepts, but for those that are vetoed.

    Args:
        head: The model's steps after the pooler.
        pooler: Its first step.
        pictures: The sums of each picture.
        documents: What an explanation holds of each.
        names: The name of each concept.
    """

    modality = "image"

    def __init__(
        self,
        head: Classifier,
        pooler: ConceptPooler,
        pictures: Sequence[ConceptSums],
        documents: Sequence[Any],
        names: Sequence[Any],
    ) -> None:
        self.model = head
        self.names = names
        self.answers = head.answer(pooler.pool(pictures))
        self._weights = pooler.weights.astype(np.float32)
        self._pictures = pictures
        self._documents = documents
        self._is_logistic = [type(step) for step in head.steps] == [LogisticRegression]

        has_concept = np.zeros((len(pictures), len(names)), dtype=bool)
        for row, picture in enumerate(pictures):
            has_concept[row, picture.concepts] = True
        self.present = sparse.csr_matrix(has_concept & (self._weights > 0))

    @property
    @override
    def heeds_every_feature(self) -> bool:
        return self._is_logistic

    @override
    def get_document(self, row: int) -> Any:
        return self._documents[row]

    @override
    def make_copies(self, row: int, switches: Array, masks: Array) -> Iterator[Array]:
        parts = self._weigh_sums(row)
        for batch in split_masks(masks, entries_per_copy=parts.shape[1]):
            yield normalize(batch[switches].T @ parts.astype(float))

    @override
    def predict_copies(self, row: int, switches: Array, masks: Array) -> Array:
        """For logistic regression, work out each copy's score and length without its vector."""
        if not self._is_logistic:
            return super().predict_copies(row, switches, masks)
        coefficients, intercepts = read_linear(self.model.steps[-1])
        parts = self._weigh_sums(row)
        is_kept = masks[switches]
        squared_lengths = np.einsum("ij,ij->j", is_kept, (parts @ parts.T) @ is_kept)
        scores = (coefficients @ parts.T).astype(np.float32) @ is_kept
        scores /= np.sqrt(squared_lengths + _TINY)
        scores = scores.T + intercepts
        return convert_scores_to_probabilities(scores.ravel() if len(intercepts) == 1 else scores)

    def _weigh_sums(self, row: int) -> Array:
        """Return what each of a picture's features adds to its vector: features by dimensions."""
        picture = self._pictures[row]
        weights = self._weights[picture.concepts]
        return np.asarray((weights[:, None] * picture.sums)[weights > 0])

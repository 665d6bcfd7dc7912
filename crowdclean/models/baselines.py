"""The baselines: what can be had without a crowd, and so what a crowd has to beat."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from crowdclean.core.documents import TRAIN, Dataset, Document
from crowdclean.core.values import Array
from crowdclean.models.estimators import build_known_kind
from crowdclean.models.scoring import encode_labels, score_documents
from crowdclean.models.thresholds import add_offsets, find_offsets


class ThresholdReset:
    """The uncleaned model, made to predict one split's classes in their training shares.

    Args:
        uncleaned: The uncleaned model's probabilities on the split, as documents by classes.
        class_sizes: The number of training documents in each class.

    Attributes:
        probabilities: Its probabilities on the split.
    """

    def __init__(self, uncleaned: Array, class_sizes: Sequence[int]) -> None:
        self._uncleaned = uncleaned
        self._offsets = find_offsets(uncleaned, class_sizes)
        self.probabilities = self.shift(uncleaned)

    def shift(self, uncleaned: Array) -> Array:
        """Return its probabilities on other documents, given those of the uncleaned model."""
        return add_offsets(uncleaned, self._offsets)

    def score_documents(self, metric: str, truth: Array, classes: Sequence[str]) -> Array:
        """Return one number for each document of the split, whose mean is the metric."""
        # With two classes a threshold has no bearing on AUC. Shifted probabilities near 0 or 1
        # could still change it, because they are rounded into other ties.
        if metric == "auc" and len(classes) == 2:
            return score_documents(metric, truth, self._uncleaned, classes)
        return score_documents(metric, truth, self.probabilities, classes)


class EmbeddingBaseline:
    """Logistic regression on an encoder's own vector for each of a study's documents.

    Args:
        dataset: The study's documents.
        embed: From documents and an encoder's name to their vectors.
    """

    def __init__(self, dataset: Dataset, embed: Callable[[list[Document], str], Array]) -> None:
        self._dataset = dataset
        self._embed = embed
        self._vectors: dict[str, dict[str, Array]] = {}

    def embed(self, encoder: str) -> dict[str, Array]:
        """Return the vectors of each split's documents, by the split's name.

        The first call can take minutes, and shows its progress. The vectors are then kept, so a
        process that is sent this object does not need the encoder.
        """
        if encoder not in self._vectors:
            self._vectors[encoder] = self._embed_splits(encoder)
        return self._vectors[encoder]

    def predict(self, encoder: str) -> dict[str, Array]:
        """Train the model, and return its probabilities on each held-out split."""
        vectors = self.embed(encoder)
        model = self._train(encoder)
        return {split: model.predict_proba(vectors[split]) for split in self._dataset.predicted}

    def predict_new(self, documents: list[Document], encoder: str) -> Array:
        """Train the model, and return its probabilities on documents that are not the study's."""
        return np.asarray(self._train(encoder).predict_proba(self._embed(documents, encoder)))

    def _train(self, encoder: str) -> Any:
        truth = encode_labels(self._dataset.train.labels, self._dataset.classes)
        model = build_known_kind("logistic", {})
        return model.fit(self.embed(encoder)[TRAIN].astype(float), truth)

    def _embed_splits(self, encoder: str) -> dict[str, Array]:
        """Embed all the splits in one go, so that one progress bar covers the whole wait."""
        documents: list[Document] = []
        rows = {}
        for name, split in {TRAIN: self._dataset.train, **self._dataset.predicted}.items():
            rows[name] = slice(len(documents), len(documents) + len(split))
            documents += split.contents
        vectors = self._embed(documents, encoder)
        return {name: vectors[own_rows] for name, own_rows in rows.items()}

"""Training models of pictures, in which a feature is a visual concept."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import normalize
from typing_extensions import override

from crowdclean.core.documents import Definitions, Split
from crowdclean.core.values import Array
from crowdclean.modalities.image.concept_perturber import ConceptPerturber
from crowdclean.modalities.image.definitions import embed_splits, make_pooler
from crowdclean.modalities.image.document import name_concept, read_grid
from crowdclean.modalities.image.given import list_given
from crowdclean.modalities.learner import Learner, RowReader, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects import Description, Weighting
from crowdclean.models.patches.concepts import ConceptSums, require_network, sum_by_concept
from crowdclean.settings import Settings

_DESCRIPTION_LENGTH = 2  # The longer, the further a vote spreads to like concepts.


class ImageLearner(Learner):
    """Pictures as the sums of their patches by concept. Only the classifier is ever trained.

    Attributes:
        pooler: The first step of the uncleaned model.
        sums: Each split's pictures.
    """

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        train: Split,
        held_out: dict[str, Split],
        definitions: Definitions,
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self.pooler = make_pooler(definitions, settings, folder)
        self.features = [name_concept(number) for number in range(len(self.pooler.centres))]

        require_network(self.pooler.network, self.pooler.fingerprint)
        vectors = embed_splits(self.splits.values(), self.pooler.network)
        self.sums: dict[str, list[ConceptSums]] = {name: [] for name in self.splits}
        for name, split in self.splits.items():
            for document in split.contents:
                assigned = read_grid(document).ravel()
                self.sums[name].append(sum_by_concept(next(vectors).patches, assigned))

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        return ConceptPerturber(
            head=Classifier.wrap(model.pipeline[1:]),
            pooler=model.pipeline[0],
            pictures=[self.sums[split][row] for row in rows],
            documents=self.splits[split].take(rows.tolist()).contents,
            names=self.features,
        )

    @override
    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        """Return the whole pipeline, whose first step tells the explainer what is vetoed."""
        return list_given, pipeline

    @override
    def describe_features(self, embeddings: str | None) -> Description:
        centres = self.pooler.centres
        return [_DESCRIPTION_LENGTH * normalize(centres - centres.mean(axis=0))]

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        pooler = clone(self.pooler).set_params(weights=np.array(weighting.weights))

        def read(split: str, rows: Array) -> Array:
            return np.asarray(pooler.pool([self.sums[split][row] for row in rows]))

        return Pipeline([("pool", pooler), ("classify", self.build_estimator())]), read

"""Training models that read both a text's words and their meaning."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.values import Array
from crowdclean.modalities.learner import RowReader, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.bag_learner import BagLearner
from crowdclean.modalities.text.descriptions import describe_meaning
from crowdclean.modalities.text.meaning.perturber import MeaningPerturber
from crowdclean.modalities.text.meaning.reader import TextReader
from crowdclean.modalities.text.meaning.vectoriser import MeaningVectoriser, find_centre
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.relevance import Description
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.embeddings import locate_encoder
from crowdclean.settings import Settings


class MeaningLearner(BagLearner):
    """A bag-of-words learner that also has a vector for every word of the study's documents.

    Held-out texts are read exactly as the exported pipeline would read them, only once instead of
    for each model. Nothing in them reaches training.

    Attributes:
        reader: How any text is read.
        counted: Each split as the reader gave it.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, {})
        assert settings.model.embeddings
        self.splits |= held_out
        is_word = [" " not in term for term in self.terms]
        unseen_idf = 1 + np.log(1 + len(train))  # scikit-learn's formula, for no document.
        speller, self._spellings_and_neighbours = self._described_words
        self.reader = TextReader(
            encoder=locate_encoder(settings.model.embeddings, folder),
            term_counter=self._make_fitted_counter(self.terms),
            term_idf=self.scaling.idf,
            term_words=self.term_words,
            training_positions={word: position for position, word in enumerate(self.features)},
            word_idf=np.append(self.scaling.idf[is_word], unseen_idf),
            speller=speller,
        )
        self.counted = {}
        for name, split in self.splits.items():
            self.counted[name] = self.reader.read(list(map(str, split.contents)))

    @override
    def describe_features(self, embeddings: str | None) -> Description:
        """Return the words' spellings, neighbours and meaning, which every arm learns from."""
        return [*self._spellings_and_neighbours, describe_meaning(self.counted[TRAIN].vectors)]

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        texts = [str(self.splits[split].contents[row]) for row in rows]
        classifier = Classifier.wrap(model.pipeline)
        return MeaningPerturber(classifier, texts, self.counted[split].take(rows))

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        vectoriser = MeaningVectoriser(self.reader, weighting, closed)
        vectoriser.centre = find_centre(vectoriser.weigh(self.counted[TRAIN]))

        def read(split: str, rows: Array) -> Any:
            return vectoriser.encode(vectoriser.weigh(self.counted[split].take(rows)))

        steps = [("read", vectoriser), ("classify", self._build_classifier(weighting))]
        return Pipeline(steps), read

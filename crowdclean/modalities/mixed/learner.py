"""Training models of texts with columns, from a learner of the words and one of the columns."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.modalities.learner import MAX_BACKGROUND, Learner, RowReader, TrainedModel
from crowdclean.modalities.mixed.documents import describe_rows, take_rows, take_texts
from crowdclean.modalities.mixed.perturber import MixedPerturber
from crowdclean.modalities.mixed.steps import Joiner, Parts, PartsReader, unmark_columns
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.table.learner import TableLearner
from crowdclean.modalities.text.bag_learner import BagLearner
from crowdclean.modalities.text.vectoriser_learner import VectoriserLearner
from crowdclean.models.branches import split_branches
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects import Description, Weighting
from crowdclean.models.pipelines import (
    WordSteps,
    find_word_steps,
    is_sampler,
    name_last_steps,
    picks_columns,
    takes_text,
)
from crowdclean.settings import Settings

# A document counts for at least this share of the mean one, since it still has its columns.
_LEAST_DOCUMENT_WEIGHT = 0.25


class _Design(NamedTuple):
    """The study's estimator in parts.

    Attributes:
        words: Its own steps for the text, if it has any.
        columns: Its own transformer of the columns, if it has one.
        last_steps: What is done with both together.
    """

    words: WordSteps | None
    columns: Any
    last_steps: list[Any]


class MixedLearner(Learner):
    """Texts as counts and columns as typed, which the classifier reads side by side.

    `focus` scales only words: a column is vetoed, or counts in full.

    Attributes:
        words: The learner of the texts.
        columns: The learner of the columns. Its features come last.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        texts = {name: take_texts(split) for name, split in held_out.items()}
        self.words: BagLearner
        if opening := self._take_apart().words:
            self.words = VectoriserLearner(settings, folder, take_texts(train), texts, opening)
        else:
            self.words = BagLearner(settings, folder, take_texts(train), texts)

        rows = {name: take_rows(split) for name, split in held_out.items()}
        of_rows = settings.model_copy(update={"data": describe_rows(settings.data)})
        self.columns = TableLearner(of_rows, folder, take_rows(train), rows)
        self.features = [*self.words.features, *self.columns.features]
        self._n_words = len(self.words.features)

    @override
    def adapt_weighting(self, weighting: Weighting) -> Weighting:
        of_words = self.words.adapt_weighting(self._take_words(weighting))
        of_columns = np.sign(weighting.weights[self._n_words :])
        return replace(weighting, weights=np.concatenate([of_words.weights, of_columns]))

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        documents = [self.splits[split].contents[row] for row in rows]
        train = model.read(TRAIN, self.sample_rows(TRAIN, MAX_BACKGROUND)).frame
        classifier = Classifier.wrap(model.pipeline)
        return MixedPerturber(classifier, documents, model.read(split, rows), train)

    @override
    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        """Return the pipeline whole, since its first step has the vocabulary."""
        return pipeline[0].read_rows, pipeline

    @override
    def describe_features(self, embeddings: str | None) -> Description:
        """Return the words' descriptions. A column is like no word, so its rows are zeros."""
        padded = []
        for matrix in self.words.describe_features(embeddings):
            zeros = np.zeros((len(self.columns.features), matrix.shape[1]), dtype=matrix.dtype)
            if sparse.issparse(matrix):
                padded.append(sparse.vstack([matrix, zeros], format="csr"))
            else:
                padded.append(np.vstack([matrix, zeros]))
        return padded

    @override
    def weigh_documents(self, weights: Array) -> Array | None:
        word_weights = weights[: self._n_words]
        by_words = self.words.weigh_documents(word_weights) if word_weights.any() else None
        if by_words is None:
            return None
        return np.asarray(np.maximum(by_words, _LEAST_DOCUMENT_WEIGHT * by_words.mean()))

    @override
    def _build_pipeline(self, weighting: Weighting, closed: bool) -> tuple[Pipeline, RowReader]:
        design = self._take_apart()
        of_words = self._take_words(weighting)
        counter, word_steps, read_counts = self._build_words(of_words, design.words)

        kept = list(compress(self.columns.features, weighting.weights[self._n_words :]))
        filler = self.columns.make_filler(kept)
        typer = self.columns.make_reader(kept)
        reader = PartsReader(self.settings.data.text, kept, counter, typer, filler)
        if design.columns is None:
            joiner = Joiner(word_steps, self.columns.make_encoder(kept), dense=False)
        else:
            encoder = make_pipeline(FunctionTransformer(unmark_columns), design.columns)
            joiner = Joiner(word_steps, encoder, dense=design.columns.sparse_threshold == 0)

        def read(split: str, rows: Array) -> Parts:
            frame = self.columns.frames[split].iloc[rows][kept].reset_index(drop=True)
            return Parts(read_counts(split, rows), filler.transform(frame))

        steps = [("read", reader), ("join", joiner), *name_last_steps(design.last_steps)]
        return Pipeline(steps), read

    def _take_words(self, weighting: Weighting) -> Weighting:
        guesses = weighting.guesses
        if guesses is not None:
            guesses = guesses[: self._n_words]
        return replace(weighting, weights=weighting.weights[: self._n_words], guesses=guesses)

    def _build_words(
        self, weighting: Weighting, own: WordSteps | None
    ) -> tuple[CountVectorizer, list[Any], RowReader]:
        """Return the counter, the steps for its counts, and the counts of the study's texts."""
        if reading := self.words.build_reading(weighting):
            counter, weigher, read = reading
            return counter, [weigher, *(own.later if own else [])], read
        # A vocabulary cannot be empty, so with no word left it has a term that no text has.
        counter = CountVectorizer(vocabulary=["?"]).fit([""])
        return counter, [], lambda _, rows: sparse.csr_matrix((len(rows), 1))

    def _take_apart(self) -> _Design:
        estimator = self.build_estimator()
        if picks_columns(estimator):
            words, columns, later = split_branches(estimator, self.settings.data.text)
            return _Design(find_word_steps(words), columns, later)
        if opening := find_word_steps(estimator):
            *word_steps, classifier = opening.later
            samplers = [step for step in word_steps if is_sampler(step)]
            others = [step for step in word_steps if not is_sampler(step)]
            return _Design(opening._replace(later=others), None, [*samplers, classifier])
        if takes_text(estimator):
            raise ModelError(
                "With columns, a pipeline must open with a word vectoriser or a ColumnTransformer. "
                'Change that, set kind = "logistic" under [model], or remove columns under [data].'
            )
        return _Design(None, None, [estimator])

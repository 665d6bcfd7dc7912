"""Training bag-of-words models. Texts are counted once, and all else works on the counts."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.extmath import row_norms
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import DataError
from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.modalities.learner import Learner, RowReader, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.counting import count_terms
from crowdclean.modalities.text.descriptions import describe_meaning, describe_words
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.modalities.text.terms import (
    Scaling,
    index_words,
    make_weigher,
    scale_counts,
    weigh_terms,
)
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.relevance import Description
from crowdclean.models.effects.weighting import Weighting, list_evidence, round_weights
from crowdclean.models.embeddings import embed_with_cache, locate_encoder
from crowdclean.models.scale import ignores_scale
from crowdclean.settings import Settings

MAX_TERMS = 5_000_000

# The few documents above this quantile of length count as if they were no longer.
_LONGEST_QUANTILE = 0.95


class BagLearner(Learner):
    """Texts as counts of terms, which are words and n-grams.

    A vetoed word loses its column before any normalising, so it cannot move a prediction. It takes
    its n-grams with it.

    Attributes:
        terms: The terms of the training documents, sorted.
        counts: For each split, a sparse matrix of documents by terms.
        term_words: For each term, the positions of its words in `features`.
        scaling: How the counts become the model's inputs.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self._descriptions: dict[str | None, Description] = {}
        train_counts, counter = self._count_training_terms()
        self.terms = counter.get_feature_names_out()
        self.features, self.term_words = self._index_words()
        self.scaling = self._learn_scaling(train_counts)

        self.counts = {TRAIN: train_counts}
        for name, split in held_out.items():
            self.counts[name] = count_terms(counter, split.contents)

    @override
    def adapt_weighting(self, weighting: Weighting) -> Weighting:
        """A model that takes no notice of scale reads a word in full, or not at all."""
        if weighting.guesses is None:
            return weighting
        if not ignores_scale(self.build_estimator(), self.settings.data.text):
            return weighting
        evidence = list_evidence(self.features, weighting.evidence)
        return replace(weighting, weights=round_weights(evidence, weighting.guesses))

    def build_reading(self, weighting: Weighting) -> tuple[CountVectorizer, Any, RowReader] | None:
        """Return a fitted counter and weigher of the terms that are left, or None if none is.

        The last of the three gives the counter's counts for the study's own documents.
        """
        term_weights = self._weigh_terms(weighting.weights)
        kept = np.flatnonzero(term_weights)
        if len(kept) == 0:
            return None
        idf, sublinear, norm = self.scaling
        weigher = make_weigher((idf * term_weights)[kept], sublinear=sublinear, norm=norm)

        def read(split: str, rows: Array) -> Any:
            return self.counts[split][rows][:, kept]

        return self._make_fitted_counter(self.terms[kept]), FrozenEstimator(weigher), read

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber that starts from the counts that are already known."""
        texts = [self.splits[split].contents[row] for row in rows]
        classifier = Classifier.wrap(model.pipeline)
        return make_text_perturber(classifier, texts, counts=model.read(split, rows))

    @override
    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        """Return the pipeline whole. Its vocabulary already lacks the vetoed words."""
        return lambda texts: texts, pipeline

    @override
    def describe_features(self, embeddings: str | None) -> Description:
        """Return the words' spellings and neighbours and, with embeddings, their meaning.

        Counts have no place for the model's own embeddings, but `focus` can learn from them.
        """
        embeddings = embeddings or self.settings.model.embeddings
        if embeddings not in self._descriptions:
            self._descriptions[embeddings] = self._describe_words(embeddings)
        return self._descriptions[embeddings]

    @cached_property
    def _described_words(self) -> tuple[TfidfVectorizer, Description]:
        with one_thread():
            return describe_words(self.features, self.splits[TRAIN], self._build_tokeniser())

    def _describe_words(self, embeddings: str | None) -> Description:
        _, description = self._described_words
        if embeddings is None:
            return description
        encoder = locate_encoder(embeddings, self.folder)
        vectors = embed_with_cache(self.features, model=encoder, unit="word")
        return [*description, describe_meaning(vectors)]

    def _build_tokeniser(self) -> Callable[[str], list[str]]:
        return split_words

    def _index_words(self) -> tuple[list[str], Array]:
        """Return `features` and `term_words`."""
        words = [term for term in self.terms if " " not in term]
        return words, index_words(self.terms, words)

    def _learn_scaling(self, counts: Any) -> Scaling:
        if self.settings.model.features == "tfidf":
            return Scaling(TfidfTransformer().fit(counts).idf_, sublinear=True, norm="l2")
        return Scaling(np.ones(counts.shape[1]), sublinear=False, norm=None)

    def _weigh_terms(self, word_weights: Array) -> Array:
        return weigh_terms(word_weights, self.term_words)

    def _count_training_terms(self) -> tuple[Any, CountVectorizer]:
        """Return the training documents' counts, and a fitted counter of the same terms."""
        texts = self.splits[TRAIN].contents
        analyse = self._make_counter().build_analyzer()
        seen = set[str]()

        def analyse_within_limit(text: str) -> list[str]:
            terms: list[str] = analyse(text)
            seen.update(terms)
            if len(seen) > MAX_TERMS:
                raise DataError(
                    f"The training data has over {MAX_TERMS:,} terms, the limit. "
                    "Lower model.ngrams."
                )
            return terms

        if not any(map(analyse, texts)):
            raise DataError(
                "The training documents hold no words. Check the column named as text under [data]."
            )
        binary = self.settings.model.features == "presence"
        counter = CountVectorizer(analyzer=analyse_within_limit, binary=binary, dtype=np.float64)
        counts = counter.fit_transform(texts).sorted_indices()
        return counts, self._make_fitted_counter(counter.get_feature_names_out())

    def _make_counter(self, vocabulary: Array | None = None) -> CountVectorizer:
        return CountVectorizer(
            tokenizer=split_words,
            token_pattern=None,
            lowercase=False,
            ngram_range=(1, self.settings.model.ngrams),
            binary=self.settings.model.features == "presence",
            vocabulary=vocabulary,
            dtype=np.float64,
        )

    def _make_fitted_counter(self, vocabulary: Array) -> CountVectorizer:
        # With the vocabulary given, fitting learns nothing from the text.
        return self._make_counter(vocabulary).fit([""])

    @override
    def _build_pipeline(
        self, weighting: Weighting, closed: bool
    ) -> tuple[Pipeline, RowReader] | None:
        reading = self.build_reading(weighting)
        if reading is None:
            return None
        counter, weigher, read = reading
        steps = [("read", counter), ("weigh", weigher), *self._build_last_steps(weighting)]
        return Pipeline(steps), read

    def _build_last_steps(self, weighting: Weighting) -> list[tuple[str, Any]]:
        return [("classify", self._build_classifier(weighting))]

    def _build_classifier(self, weighting: Weighting) -> Any:
        """Once `focus` has learnt relevance, our own logistic regression gets no intercept.

        The coefficients are then small. An intercept that was fitted on long documents would
        outvote the few words of a short one.
        """
        estimator = self.build_estimator()
        model = self.settings.model
        is_default = model.kind == "logistic" and model.features == "tfidf"
        if weighting.relevance and is_default and "fit_intercept" not in model.params:
            estimator.set_params(fit_intercept=False)
        return estimator

    @override
    def weigh_documents(self, weights: Array) -> Array | None:
        """Return each document's squared length, relative to the mean one.

        Normalising makes a document with one word left as long as any other. These weights keep
        such a document from counting as much in training.

        For our own logistic regression the mean is that before cleaning, so the less text is left,
        the more strongly it is regularised. That would push a model without balanced class
        weights towards the commonest class.
        """
        if self.scaling.norm != "l2":
            return None
        lengths = self._measure_squared_lengths(self._weigh_terms(weights))
        usual_length = lengths.mean()
        if self.settings.model.kind == "logistic":
            usual_length = self._measure_squared_lengths(np.ones(len(self.terms))).mean()
        return np.asarray(np.maximum(lengths / usual_length, 1e-9))

    def _measure_squared_lengths(self, term_weights: Array) -> Array:
        """Return them with a cap, so that one huge document cannot outweigh its whole class."""
        idf, sublinear, _ = self.scaling
        values = scale_counts(self.counts[TRAIN], idf * term_weights, sublinear=sublinear)
        lengths = row_norms(values, squared=True)
        longest = np.quantile(lengths[lengths > 0], _LONGEST_QUANTILE, method="lower")
        return np.asarray(np.minimum(lengths, longest))

"""Bag-of-words models: tokenise once, then work on sparse matrices."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.extmath import row_norms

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
from crowdclean.modalities.text.terms import index_words, make_weigher
from crowdclean.models.classifier import Classifier
from crowdclean.settings import Settings

MAX_TERMS = 5_000_000


class BagLearner(Learner):
    """A vetoed word loses its column before any normalising, and takes its n-grams with it."""

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        self._descriptions: dict[str | None, list[Array]] = {}
        counts, self.terms = self._count_training_terms()
        counter = self._make_counter(vocabulary=self.terms).fit([""])
        self.counts = {TRAIN: counts} | {
            name: count_terms(counter, split.contents) for name, split in held_out.items()
        }
        self.features = [term for term in self.terms if " " not in term]
        self.term_words = index_words(self.terms, self.features)
        self.idf = (
            TfidfTransformer().fit(counts).idf_ if settings.model.features == "tfidf" else 1.0
        )

    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber that starts from the counts that are already known."""
        texts = [self.splits[split].contents[row] for row in rows]
        classifier = Classifier.wrap(model.pipeline)
        return make_text_perturber(classifier, texts, counts=model.read(split, rows))

    def split_pipeline(self, pipeline: Pipeline) -> tuple[Callable[[Any], Any], Pipeline]:
        """Return the pipeline whole. Its vocabulary already lacks the vetoed words."""
        return lambda texts: texts, pipeline

    def describe_features(self, embeddings: str | None) -> list[Array]:
        """Return the words' spelling and behaviour and, with `embeddings`, their meaning."""
        if embeddings not in self._descriptions:
            self._descriptions[embeddings] = self._describe_words(embeddings)
        return self._descriptions[embeddings]

    def _describe_words(self, embeddings: str | None) -> list[Array]:
        if embeddings is None:
            with one_thread():
                return describe_words(self.features, self.splits[TRAIN])
        if (self.folder / embeddings).is_dir():
            embeddings = str(self.folder / embeddings)
        return [*self.describe_features(None), describe_meaning(self.features, embeddings)]

    def _count_training_terms(self) -> tuple[Any, Array]:
        texts = self.splits[TRAIN].contents
        analyse = self._make_counter().build_analyzer()
        seen = set[str]()

        def analyse_within_limit(text: str) -> list[str]:
            terms: list[str] = analyse(text)
            seen.update(terms)
            if len(seen) > MAX_TERMS:
                raise DataError(
                    f"The training data has over {MAX_TERMS:,} terms, the limit. Lower model.ngrams."
                )
            return terms

        if not any(map(analyse, texts)):
            raise DataError(
                "The training documents hold no words. Check the column named as text under [data]."
            )
        binary = self.settings.model.features == "presence"
        counter = CountVectorizer(analyzer=analyse_within_limit, binary=binary, dtype=np.float64)
        return counter.fit_transform(texts).sorted_indices(), counter.get_feature_names_out()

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

    def _build_pipeline(self, weights: Array, closed: bool) -> tuple[Pipeline, RowReader]:
        term_weights = weights[self.term_words].min(axis=1)
        kept = np.flatnonzero(term_weights)
        tfidf = self.settings.model.features == "tfidf"
        weigher = make_weigher(
            (self.idf * term_weights)[kept], sublinear=tfidf, norm="l2" if tfidf else None
        )
        counter = self._make_counter(vocabulary=self.terms[kept]).fit([""])
        steps = [
            ("read", counter),
            ("weigh", FrozenEstimator(weigher)),
            ("classify", self.build_estimator()),
        ]
        return (Pipeline(steps), lambda split, rows: self.counts[split][rows][:, kept])

    def _weigh_documents(self, pipeline: Pipeline, inputs: Any) -> Array | None:
        """Each document's squared length before normalising, which blows a mere scrap up to the size of the rest."""
        weigher = pipeline["weigh"].estimator
        if weigher.norm is None:
            return None
        lengths = row_norms(
            make_weigher(weigher.idf_, sublinear=True, norm=None).transform(inputs), squared=True
        )
        return np.asarray(np.maximum(lengths / lengths.mean(), 1e-6))

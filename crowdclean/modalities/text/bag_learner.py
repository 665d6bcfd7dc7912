"""Bag-of-words models: tokenise once, then work on sparse matrices."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sklearn.utils.extmath import row_norms

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.errors import DataError
from crowdclean.core.values import Array
from crowdclean.core.words import split_words
from crowdclean.modalities.learner import Classifier, Learner
from crowdclean.modalities.text.counting import count_terms
from crowdclean.settings import Settings

MAX_TERMS = 5_000_000


class BagLearner(Learner):
    """A vetoed word loses its column before any normalising, and takes its n-grams with it."""

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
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

    def _prepare(self, weights: Array, closed: bool) -> Classifier:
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
        return Classifier(Pipeline(steps), lambda split, rows: self.counts[split][rows][:, kept])

    def _weigh_documents(self, prepared: Classifier, inputs: Any) -> Array | None:
        """Each document's squared length before normalising, which blows a mere scrap up to the size of the rest."""
        weigher = prepared.pipeline["weigh"].estimator
        if weigher.norm is None:
            return None
        lengths = row_norms(
            make_weigher(weigher.idf_, sublinear=True, norm=None).transform(inputs), squared=True
        )
        return np.asarray(np.maximum(lengths / lengths.mean(), 1e-6))


def make_weigher(scales: Array, *, sublinear: bool, norm: str | None) -> TfidfTransformer:
    """A fitted transformer that multiplies each term's count by its scale, and then normalises."""
    weigher = TfidfTransformer(sublinear_tf=sublinear, norm=norm)
    weigher.idf_, weigher.n_features_in_ = scales, len(scales)
    return weigher


def index_words(terms: Any, words: list[str]) -> Array:
    """For each term, the positions of its words; a shorter term repeats its first word."""
    position = {word: number for number, word in enumerate(words)}
    parts = [[position[word] for word in term.split(" ")] for term in terms]
    longest = max(map(len, parts), default=1)
    return np.array(
        [each + each[:1] * (longest - len(each)) for each in parts], dtype=np.intp
    ).reshape(-1, longest)

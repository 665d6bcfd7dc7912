"""Training a researcher's own pipeline that opens with a word vectoriser."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.values import Array
from crowdclean.modalities.learner import report_training_failure
from crowdclean.modalities.text.bag_learner import BagLearner
from crowdclean.modalities.text.terms import Scaling, index_split_terms, read_scaling
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.pipelines import WordSteps, find_word_steps, name_last_steps
from crowdclean.settings import Settings

_MOST_IMBALANCE = 1.5  # Of the largest class to the smallest, for classes that count as even.


class VectoriserLearner(BagLearner):
    """Texts as counts of the terms of the researcher's own vectoriser.

    The features are that vectoriser's words. It reads the texts once, and each model then weighs
    the counts and fits the pipeline's later steps. Without votes, that is the pipeline itself.

    Args:
        opening: The steps with which the pipeline reads a text.
    """

    def __init__(
        self,
        settings: Settings,
        folder: Path,
        train: Split,
        held_out: dict[str, Split],
        opening: WordSteps,
    ) -> None:
        self._counter = opening.counter
        self._tfidf = opening.tfidf
        super().__init__(settings, folder, train, held_out)

    @override
    def _build_tokeniser(self) -> Callable[[str], list[str]]:
        single_words = clone(self._counter).set_params(ngram_range=(1, 1))
        tokenise: Callable[[str], list[str]] = single_words.build_analyzer()
        return tokenise

    @override
    def _count_training_terms(self) -> tuple[Any, CountVectorizer]:
        counter = clone(self._counter)
        if self._n_refilled:
            counter.set_params(max_features=None)
        with report_training_failure():
            counts = counter.fit_transform(self.splits[TRAIN].contents)
        return counts.sorted_indices(), counter

    @override
    def _index_words(self) -> tuple[list[str], Array]:
        """A word that is too rare or too common to be a term is a feature all the same."""
        tokenise = self._build_tokeniser()
        words = set()
        for text in self.splits[TRAIN].contents:
            words.update(tokenise(str(text)))

        # A given vocabulary may have words that no text has, and a word may hold a space.
        words_of_terms = [[term] if term in words else term.split(" ") for term in self.terms]
        features = sorted(words.union(*words_of_terms))
        return features, index_split_terms(words_of_terms, features)

    @override
    def _learn_scaling(self, counts: Any) -> Scaling:
        weigher = None if self._tfidf is None else clone(self._tfidf).fit(counts)
        return read_scaling(weigher, counts.shape[1])

    @override
    def _make_fitted_counter(self, vocabulary: Array) -> CountVectorizer:
        counter = clone(self._counter).set_params(vocabulary=vocabulary)
        return counter.fit(self.splits[TRAIN].contents[:1])

    @cached_property
    def _n_refilled(self) -> int | None:
        """The vectoriser's `max_features`, if the next commonest word takes a vetoed one's place.

        It does among single words, as if the vetoed one were a stop word.
        """
        counter = self._counter
        if counter.ngram_range[1] > 1 or counter.vocabulary is not None:
            return None
        limit: int | None = counter.max_features
        return limit

    @override
    def _weigh_terms(self, word_weights: Array) -> Array:
        weights = super()._weigh_terms(word_weights)
        left = np.flatnonzero(weights)
        if self._n_refilled:
            n_uses = np.asarray(self.counts[TRAIN].sum(axis=0)).ravel()[left]
            commonest_first = (-n_uses).argsort()  # Ties fall as they do in scikit-learn.
            weights[left[commonest_first[self._n_refilled :]]] = 0
        return weights

    @override
    def _build_last_steps(self, weighting: Weighting) -> list[tuple[str, Any]]:
        opening = find_word_steps(self.build_estimator())
        assert opening
        *before, classifier = opening.later
        if weighting.relevance and not before and self._can_do_without_intercept(classifier):
            classifier.set_params(fit_intercept=False)
        if before and isinstance(before[0], SelectKBest):
            self._limit_selection(before[0], weighting)
        return name_last_steps(opening.later)

    def _limit_selection(self, selector: SelectKBest, weighting: Weighting) -> None:
        """Asked for more terms than are left, it would take them all, and warn in every fit."""
        n_terms = np.count_nonzero(self._weigh_terms(weighting.weights))
        if selector.k != "all" and selector.k > n_terms:
            selector.set_params(k="all")

    def _can_do_without_intercept(self, classifier: Any) -> bool:
        """As in our own model, unless the intercept has to tell that one class is commoner."""
        if self.scaling.norm is None or not hasattr(classifier, "fit_intercept"):
            return False
        sizes = Counter(self.splits[TRAIN].labels).values()
        class_weight = getattr(classifier, "class_weight", None)
        are_even = class_weight is None and max(sizes) <= _MOST_IMBALANCE * min(sizes)
        return are_even or class_weight == "balanced"

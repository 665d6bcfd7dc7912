"""Training a researcher's own pipeline on raw text, from which vetoed words are cut."""

from itertools import compress
from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from typing_extensions import override

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.values import Array
from crowdclean.core.words import cut_words, split_words
from crowdclean.modalities.learner import Learner, RowReader, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.ngrams import (
    can_spell_out_gaps,
    cut_leaving_gaps,
    list_terms_without,
    spell_out_gaps,
    stop_ngrams_at_gaps,
)
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.pipelines import list_steps
from crowdclean.settings import Settings


class PipelineLearner(Learner):
    """Texts as strings, for a pipeline that does its own reading.

    If the pipeline opens with a word vectoriser, the features are that vectoriser's words, and a
    vetoed word leaves its vocabulary. Otherwise the features are our tokeniser's words, and a
    vetoed word is cut from the text before the pipeline sees it. Either way the word's n-grams go
    with it, and its neighbours form no new ones.
    """

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        vectoriser = find_word_vectoriser(self.build_estimator())
        if vectoriser is None:
            tokenise = split_words
        else:
            tokenise = clone(vectoriser).set_params(ngram_range=(1, 1)).build_analyzer()
        words = set()
        for text in train.contents:
            words.update(tokenise(str(text)))
        self.features = sorted(words)

    @override
    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber of the texts from which the vetoed words have been cut."""
        return make_text_perturber(Classifier.wrap(model.pipeline[1:]), model.read(split, rows))

    @override
    def _build_pipeline(
        self, weighting: Weighting, closed: bool
    ) -> tuple[Pipeline, RowReader] | None:
        estimator = self.build_estimator()
        vetoed = frozenset(compress(self.features, weighting.weights == 0))
        vectoriser = find_word_vectoriser(estimator)
        cutter = FunctionTransformer()  # It passes the texts on unchanged.
        steps = [("classify", estimator)]
        if vetoed or closed:
            if vectoriser is None:
                cutter = self._make_cutter(estimator, vetoed, closed)
                if can_spell_out_gaps(estimator):
                    steps.insert(0, ("gaps", FunctionTransformer(spell_out_gaps)))
            elif not self._veto_terms(vectoriser, vetoed):
                return None

        def read(split: str, rows: Array) -> Any:
            texts = [self.splits[split].contents[row] for row in rows]
            return cutter.transform(texts)

        return Pipeline([("read", cutter), *steps]), read

    def _make_cutter(
        self, estimator: Any, vetoed: frozenset[str], closed: bool
    ) -> FunctionTransformer:
        """Return a step that cuts the vetoed words or, if `closed`, all but the other features."""
        cut = cut_leaving_gaps if stop_ngrams_at_gaps(estimator) else cut_words
        words = frozenset(self.features) - vetoed if closed else vetoed
        return FunctionTransformer(cut, kw_args={"words": words, "invert": closed})

    def _veto_terms(self, vectoriser: CountVectorizer, vetoed: frozenset[str]) -> bool:
        """Take these words out of the vectoriser, and return whether it has any term left."""
        texts = self.splits[TRAIN].contents
        if vectoriser.ngram_range[1] > 1:  # A stop word's neighbours would join up.
            terms = list_terms_without(vectoriser, texts, vetoed)
            vectoriser.set_params(vocabulary=terms)
            return bool(terms)
        _add_stop_words(vectoriser, vetoed)
        try:
            clone(vectoriser).fit(texts)
        except ValueError:  # No word is within its own limits, such as `min_df`.
            return False
        return True


def find_word_vectoriser(model: Any) -> CountVectorizer | None:
    """Return the model's first step if that counts words, or else None."""
    first = list_steps(model)[0]
    if isinstance(first, CountVectorizer) and first.analyzer == "word":
        return first
    return None


def _add_stop_words(vectoriser: CountVectorizer, words: frozenset[str]) -> None:
    """Stop words are dropped after the vectoriser has split a text, so any tokeniser will do."""
    own = vectoriser.get_stop_words() or ()
    vectoriser.set_params(stop_words=sorted(words.union(own)))

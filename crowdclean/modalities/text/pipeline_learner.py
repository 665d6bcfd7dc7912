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
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.effects.weighting import Weighting
from crowdclean.models.estimators import list_steps
from crowdclean.settings import Settings


class PipelineLearner(Learner):
    """Texts as strings, for a pipeline that does its own reading.

    If the pipeline opens with a word vectoriser, the features are that vectoriser's words, and a
    vetoed word becomes one of its stop words. Otherwise the features are our tokeniser's words,
    and a vetoed word is cut from the text before the pipeline sees it.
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
        if vectoriser is None:
            cutter = self._make_cutter(vetoed, closed)
        else:
            _add_stop_words(vectoriser, vetoed)
            if vetoed and not self._finds_any_word(vectoriser):
                return None
            cutter = FunctionTransformer()  # It passes the texts on unchanged.

        def read(split: str, rows: Array) -> Any:
            texts = [self.splits[split].contents[row] for row in rows]
            return cutter.transform(texts)

        return Pipeline([("read", cutter), ("classify", estimator)]), read

    def _make_cutter(self, vetoed: frozenset[str], closed: bool) -> FunctionTransformer:
        """Return a step that cuts the vetoed words or, if `closed`, all but the other features."""
        if closed:
            kept = frozenset(self.features) - vetoed
            return FunctionTransformer(cut_words, kw_args={"words": kept, "invert": True})
        return FunctionTransformer(cut_words, kw_args={"words": vetoed, "invert": False})

    def _finds_any_word(self, vectoriser: CountVectorizer) -> bool:
        """Return whether any word is left within the vectoriser's own limits, such as `min_df`."""
        try:
            clone(vectoriser).fit(self.splits[TRAIN].contents)
        except ValueError:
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

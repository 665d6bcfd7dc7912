"""A researcher's own pipeline on raw text, from which vetoed words are cut."""

from pathlib import Path
from typing import Any

from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from crowdclean.core.documents import TRAIN, Split
from crowdclean.core.values import Array
from crowdclean.core.words import cut_words, split_words
from crowdclean.modalities.learner import Learner, RowReader, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.text.perturbers import make_text_perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.estimators import list_steps
from crowdclean.settings import Settings


class PipelineLearner(Learner):
    """The words are those of the pipeline's own word vectoriser if it opens with one, and ours otherwise."""

    def __init__(
        self, settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
    ) -> None:
        super().__init__(settings, folder, train, held_out)
        vectoriser = find_word_vectoriser(self.build_estimator())
        split = (
            clone(vectoriser).set_params(ngram_range=(1, 1)).build_analyzer()
            if vectoriser
            else split_words
        )
        self.features = sorted({word for text in train.contents for word in split(str(text))})

    def make_perturber(self, model: TrainedModel, split: str, rows: Array) -> Perturber:
        """Return a perturber of the texts from which the vetoed words have been cut."""
        return make_text_perturber(Classifier.wrap(model.pipeline[1:]), model.read(split, rows))

    def _build_pipeline(self, weights: Array, closed: bool) -> tuple[Pipeline, RowReader] | None:
        estimator = self.build_estimator()
        vetoed = frozenset(
            word for word, weight in zip(self.features, weights, strict=True) if not weight
        )
        if vectoriser := find_word_vectoriser(estimator):
            # Stop words leave the vectoriser's own stream of words, whatever its tokeniser.
            vectoriser.set_params(
                stop_words=sorted(vetoed | set(vectoriser.get_stop_words() or ()))
            )
            try:
                clone(vectoriser).fit(self.splits[TRAIN].contents)
            except ValueError:  # Its own limits, such as min_df, leave none of the remaining words.
                if vetoed:
                    return None
            cutter = FunctionTransformer()
        else:
            words = frozenset(self.features) - vetoed if closed else vetoed
            cutter = FunctionTransformer(cut_words, kw_args={"words": words, "invert": closed})

        def read(split: str, rows: Array) -> Any:
            return cutter.transform([self.splits[split].contents[row] for row in rows])

        return (Pipeline([("read", cutter), ("classify", estimator)]), read)


def find_word_vectoriser(model: Any) -> CountVectorizer | None:
    """The model's first step, if that counts words."""
    first = list_steps(model)[0]
    return first if isinstance(first, CountVectorizer) and first.analyzer == "word" else None

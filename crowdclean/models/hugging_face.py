"""A Hugging Face text-classification pipeline as a function from texts to probabilities."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array

_BATCH_TEXTS = 32


def is_hugging_face_pipeline(model: Any) -> bool:
    """Return whether the model is a pipeline of `transformers`, which is too slow to import."""
    module = sys.modules.get("transformers.pipelines")
    return module is not None and isinstance(model, module.Pipeline)


class HuggingFaceClassifier:
    """Asks a text-classification pipeline about every class, in the order of its configuration.

    Attributes:
        classes_: The pipeline's labels. A network with one output also gets the opposite label.

    Raises:
        ModelError: The pipeline has another task.
    """

    def __init__(self, pipeline: Any) -> None:
        from transformers import TextClassificationPipeline

        if not isinstance(pipeline, TextClassificationPipeline):
            raise ModelError(
                f"This Hugging Face pipeline is a {type(pipeline).__name__}. Give one for "
                '"text-classification", or a function that returns probabilities.'
            )
        self._pipeline = pipeline
        labels_by_output = pipeline.model.config.id2label
        self._labels = [labels_by_output[output] for output in sorted(labels_by_output)]
        self.classes_ = list(self._labels)
        if len(self._labels) == 1:
            self.classes_.insert(0, f"not {self._labels[0]}")

    def __call__(self, texts: Sequence[str]) -> Array:
        """Return the probabilities: one row a text, one column a class.

        The network reads as much of a long text as it can take, from the start.
        """
        # A batch is padded to its longest text, so texts of like length go together.
        distinct = sorted(set(texts), key=lambda text: (len(text), text))
        can_pad = self._pipeline.model.config.pad_token_id is not None
        batch_size = _BATCH_TEXTS if can_pad and self._pipeline.tokenizer.pad_token else 1
        answers = self._pipeline(distinct, top_k=None, truncation=True, batch_size=batch_size)
        by_text = dict(zip(distinct, map(self._list_probabilities, answers), strict=True))
        return np.array([by_text[text] for text in texts])

    def _list_probabilities(self, answer: list[dict[str, Any]]) -> list[float]:
        by_label = {entry["label"]: entry["score"] for entry in answer}
        scores = [by_label[label] for label in self._labels]
        if min(scores) < 0 or max(scores) > 1:
            raise ModelError(
                f"The Hugging Face pipeline gave the scores {scores}, which are no probabilities. "
                'Make it with function_to_apply="softmax", or "sigmoid" if it has one output.'
            )
        if len(scores) == 1:
            return [1 - scores[0], scores[0]]
        return scores

"""The section about the classifier."""

from typing import Literal

import regex
from pydantic import (
    Field,
    JsonValue,
    field_validator,
)

from crowdclean.core.errors import suggest
from crowdclean.settings.section import Section

# The kinds of model that are built in.
MODEL_KINDS = ("logistic", "svm", "naive-bayes", "forest")


class Model(Section):
    """The classifier that is retrained each round."""

    kind: str = "logistic"
    """`logistic`, `svm` (RBF kernel), `naive-bayes`, `forest`, or `"module:function"` for your
    own."""
    features: Literal["tfidf", "presence", "counts"] = "tfidf"
    """How a text's words become numbers."""
    ngrams: int = Field(1, ge=1, le=3)
    """The longest run of words that is a term of the model. Workers still vote on single words."""
    params: dict[str, JsonValue] = {}
    """Arguments for the classifier, or for your function."""
    embeddings: str | None = None
    """A Hugging Face model name or a folder. The model then also reads each word's meaning, and
    `focus` learns relevance from it. For pictures it is the frozen network: by default
    "facebook/dinov2-small", or "colours", which needs no download and sees only colour."""

    @field_validator("kind")
    @classmethod
    def _check_kind(cls, kind: str) -> str:
        if kind not in MODEL_KINDS and not regex.fullmatch(r"\w[\w.]*:\w+", kind):
            raise ValueError(
                f"unknown kind {kind!r}. {suggest(kind, [*MODEL_KINDS, 'module:function'])}"
            )
        return kind

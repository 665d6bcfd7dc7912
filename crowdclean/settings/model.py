"""The section about the classifier."""

from typing import Any, Literal, Self

from pydantic import (
    Field,
    JsonValue,
    field_validator,
    model_validator,
)

from crowdclean.core.errors import suggest
from crowdclean.settings.section import Section, names_a_function

# The kinds of model that are built in.
MODEL_KINDS = ("logistic", "svm", "naive-bayes", "forest")

# The kind of a model that is an unfitted copy of the one in the file `fitted`.
FITTED = "fitted"


class Model(Section):
    """The classifier that is retrained each round."""

    kind: str = "logistic"
    """`logistic`, `svm` (RBF kernel), `naive-bayes`, `forest`, or `"module:function"` for your
    own. With `fitted`, the default is "fitted": an unfitted copy of that model."""
    fitted: str | None = None
    """A trained model, saved with pickle or joblib. It is scored as it is, as the line "original".
    Loading the file runs code, so name only one that you trust."""
    fitted_classes: tuple[str, ...] = ()
    """The label in your data for each of a fitted model's `classes_`, in their order. Default:
    they are matched by name, and numbers by what the model predicts for training documents."""
    features: Literal["tfidf", "presence", "counts"] = "tfidf"
    """How a text's words become numbers."""
    ngrams: int = Field(1, ge=1, le=3)
    """The longest run of words that is a term of the model. Workers still vote on single words."""
    params: dict[str, JsonValue] = {}
    """Arguments for the classifier, or for your function."""
    embeddings: str | None = None
    """A Hugging Face model name or a folder. The model then also reads each word's meaning, and
    `focus` learns relevance from it. With your own pipeline or with `columns`, only `focus` uses
    it. For pictures it is the frozen network: by default
    "facebook/dinov2-small", or "colours", which needs no download and sees only colour."""

    @model_validator(mode="before")
    @classmethod
    def _default_to_fitted(cls, given: Any) -> Any:
        if isinstance(given, dict) and given.get("fitted"):
            return {"kind": FITTED} | given
        return given

    @model_validator(mode="after")
    def _check_fitted(self) -> Self:
        if self.kind == FITTED and not self.fitted:
            raise ValueError('kind = "fitted" needs a file. Add fitted = "model.pkl".')
        return self

    @field_validator("kind")
    @classmethod
    def _check_kind(cls, kind: str) -> str:
        if kind not in (*MODEL_KINDS, FITTED) and not names_a_function(kind):
            raise ValueError(
                f"unknown kind {kind!r}. {suggest(kind, [*MODEL_KINDS, 'module:function'])}"
            )
        return kind

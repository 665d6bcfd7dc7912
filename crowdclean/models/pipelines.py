"""Taking a pipeline apart into its steps, and telling what those read."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import (
    CountVectorizer,
    HashingVectorizer,
    TfidfTransformer,
    TfidfVectorizer,
)
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from crowdclean.models.internals import accepts_strings

# The steps of scikit-learn's own with which a pipeline of raw text can open.
_TEXT_READERS = (CountVectorizer, HashingVectorizer, FunctionTransformer, FeatureUnion)

_TFIDF_OPTIONS = ("norm", "use_idf", "smooth_idf", "sublinear_tf")


class WordSteps(NamedTuple):
    """The steps of a pipeline that opens with a word vectoriser.

    Attributes:
        counter: The vectoriser, made to give plain counts.
        tfidf: How the counts are weighed, if they are.
        later: The steps after those.
    """

    counter: CountVectorizer
    tfidf: TfidfTransformer | None
    later: list[Any]


def unpack(model: Any) -> list[Any]:
    """Return all the steps of a pipeline, with its samplers. Any other model is one step.

    So is a pipeline of the researcher's own class, which may be more than its steps.
    """
    is_plain = type(model).__module__ in ("sklearn.pipeline", "imblearn.pipeline")
    if not is_plain or not isinstance(model, Pipeline):
        return [model]
    steps = []
    for _, step in model.steps:
        if step not in (None, "passthrough"):
            steps += unpack(step)
    return steps


def join_steps(steps: list[Any]) -> Any:
    """Return these steps as one estimator."""
    if len(steps) == 1:
        return steps[0]
    if any(map(is_sampler, steps)):
        return import_module("imblearn.pipeline").make_pipeline(*steps)
    return make_pipeline(*steps)


def name_last_steps(steps: list[Any]) -> list[tuple[str, Any]]:
    """Return these steps as the end of one of our pipelines, whose last is called "classify"."""
    if any(map(is_sampler, steps)):
        return [("classify", join_steps(steps))]
    *before, classifier = steps
    named = [(f"own{number}", step) for number, step in enumerate(before, 1)]
    return [*named, ("classify", classifier)]


def find_word_steps(model: Any) -> WordSteps | None:
    """Return the model's steps if it opens with a vectoriser that counts words as usual."""
    first, *later = unpack(model)
    if not _counts_words(first):
        return None
    if isinstance(first, TfidfVectorizer):
        options = {name: getattr(first, name) for name in _TFIDF_OPTIONS}
        return WordSteps(_make_counter(first), TfidfTransformer(**options), later)
    if later and type(later[0]) is TfidfTransformer:
        return WordSteps(first, later[0], later[1:])
    return WordSteps(first, None, later)


def picks_columns(model: Any) -> bool:
    """Return whether the model opens with a step that takes a table's columns by their names."""
    first = unpack(model)[0]
    if not isinstance(first, ColumnTransformer):
        return False
    return any(callable(columns) or list_picked(columns) for _, _, columns in first.transformers)


def list_picked(columns: Any) -> list[str]:
    """Return the names among the columns that one part of a `ColumnTransformer` is given."""
    if isinstance(columns, str):
        return [columns]
    if not isinstance(columns, Iterable):
        return []
    return [name for name in columns if isinstance(name, str)]


def count_reading_steps(steps: list[Any]) -> int:
    """Return how many of the first steps only turn documents into numbers."""
    if isinstance(steps[0], ColumnTransformer):
        return 1
    opening = find_word_steps(join_steps(steps))
    return len(steps) - len(opening.later) if opening else 0


def takes_text(estimator: Any) -> bool:
    """Return whether the estimator reads raw text rather than a matrix of numbers.

    A pipeline does, unless it opens with one of scikit-learn's numeric steps. A wrapper, such as
    a parameter search, does if the estimator inside it does.
    """
    if isinstance(estimator, Pipeline):
        first = list_steps(estimator)[0]
        is_scikit_learns = type(first).__module__.startswith("sklearn.")
        return isinstance(first, _TEXT_READERS) or not is_scikit_learns
    wrapped = getattr(estimator, "estimator", None)
    if wrapped is not None:
        return takes_text(wrapped)
    return bool(accepts_strings(estimator))


def list_steps(model: Any) -> list[Any]:
    """Return the steps of a pipeline and of those nested in it. Any other model is one step.

    They are those that a prediction passes, so unlike in `unpack` no sampler is among them.
    """
    if not isinstance(model, Pipeline):
        return [model]
    steps = []
    for _, step in model.steps:
        if step not in (None, "passthrough") and not is_sampler(step):
            steps += list_steps(step)
    return steps


def transform(steps: list[Any], inputs: Any) -> Any:
    """Return the inputs after they have passed through these fitted steps."""
    for step in steps:
        inputs = step.transform(inputs)
    return inputs


def is_sampler(step: Any) -> bool:
    """Return whether a step is a sampler of imbalanced-learn, which acts only in training."""
    return hasattr(step, "fit_resample")


def _counts_words(step: Any) -> bool:
    """A subclass may find words in its own way, but must count and weigh them as usual."""
    if not isinstance(step, CountVectorizer) or step.analyzer != "word" or step.input != "content":
        return False
    usual = TfidfVectorizer if isinstance(step, TfidfVectorizer) else CountVectorizer
    methods = ("fit", "fit_transform", "transform")
    return all(getattr(type(step), name) is getattr(usual, name) for name in methods)


def _make_counter(vectoriser: TfidfVectorizer) -> CountVectorizer:
    if type(vectoriser) is not TfidfVectorizer:
        return clone(vectoriser).set_params(norm=None, use_idf=False, sublinear_tf=False)
    options = vectoriser.get_params(deep=False)
    return CountVectorizer(**{name: options[name] for name in options.keys() - _TFIDF_OPTIONS})

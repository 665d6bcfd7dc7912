"""Taking a researcher's unfitted pipeline apart, so that its reading of words can be done once."""

from collections.abc import Iterable
from importlib import import_module
from typing import Any, NamedTuple

from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.pipeline import Pipeline, make_pipeline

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
    if _has_sampler(steps):
        return import_module("imblearn.pipeline").make_pipeline(*steps)
    return make_pipeline(*steps)


def name_last_steps(steps: list[Any]) -> list[tuple[str, Any]]:
    """Return these steps as the end of one of our pipelines, whose last is called "classify"."""
    if _has_sampler(steps):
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


def _has_sampler(steps: list[Any]) -> bool:
    return any(hasattr(step, "fit_resample") for step in steps)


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

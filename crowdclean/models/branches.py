"""Dividing a pipeline on a `ColumnTransformer` into what reads the text and what reads the rest."""

from functools import partial
from operator import mul
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.preprocessing import FunctionTransformer

from crowdclean.core.errors import ModelError
from crowdclean.data.table import normalise_name
from crowdclean.models.pipelines import find_word_steps, join_steps, list_picked, unpack


class Branches(NamedTuple):
    """The parts of a pipeline that opens with a `ColumnTransformer`.

    Attributes:
        words: What the transformer does with the text. It opens with a word vectoriser.
        columns: The transformer without that.
        later: The steps after the transformer.
    """

    words: Any
    columns: ColumnTransformer
    later: list[Any]


def split_branches(model: Any, text: str) -> Branches:
    """Return the parts of an unfitted pipeline, given the name of the column of texts.

    Raises:
        ModelError: The text is read in some other way than by one word vectoriser.
    """
    transformer, *later = unpack(model)
    of_text = []
    others = []
    for name, step, columns in transformer.transformers:
        if normalise_name(text) not in map(normalise_name, list_picked(columns)):
            others.append((name, step, columns))
        elif step != "drop":
            of_text.append((name, step))
    if len(of_text) != 1 or find_word_steps(of_text[0][1]) is None:
        raise ModelError(
            f"To be retrained, the model's ColumnTransformer must read the column {text!r} once, "
            'with a word vectoriser. Change that, or set kind = "logistic" under [model].'
        )

    ((name, words),) = of_text
    weights = dict(transformer.transformer_weights or {})
    if name in weights:
        scale = FunctionTransformer(partial(mul, weights.pop(name)), feature_names_out="one-to-one")
        words = join_steps([*unpack(words), scale])
    columns = clone(transformer).set_params(transformer_weights=weights or None)
    columns.transformers = others or [("none", "drop", [])]
    return Branches(words, columns, later)


def list_read_columns(fitted: Any) -> list[str]:
    """Return the columns that a fitted pipeline's opening `ColumnTransformer` reads, if any."""
    transformer = unpack(getattr(fitted, "best_estimator_", fitted))[0]
    names = list(getattr(transformer, "feature_names_in_", ()))
    if not isinstance(transformer, ColumnTransformer) or not names:
        return []
    read = set()
    for _, step, columns in transformer.transformers_:
        if step == "drop" or isinstance(columns, slice):
            continue
        read.update(list_picked(columns))
        positions = [column for column in np.ravel(columns).tolist() if type(column) is int]
        read.update(names[position] for position in positions)
    return [name for name in names if name in read]


def read_text_alone(model: Any, text: str) -> Any:
    """Return such a pipeline as one that takes texts.

    Raises:
        ModelError: It reads other columns too.
    """
    words, columns, later = split_branches(model, text)
    needed = []
    for _, step, picked in columns.transformers:
        if step != "drop":
            needed += list_picked(picked)
    if needed:
        listed = ", ".join(f'"{name}"' for name in dict.fromkeys(needed))
        raise ModelError(
            f"The model reads columns beside the text. Add columns = [{listed}] under [data]."
        )
    return join_steps([*unpack(words), *later])

"""Refusing a model whose insides an explainer cannot read.

Contributions and tree paths read the fields of a trained estimator. A subclass, or another
version of scikit-learn, may lack those fields or use them differently. The user is then sent to
LIME, which needs only predictions.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from crowdclean.core.errors import ModelError


def make_refusal(explainer: str, problem: str) -> ModelError:
    """Return an error that names the explainer, goes on with the problem and gives the way out."""
    return ModelError(f'"{explainer}" {problem}. Use "lime" for this model.')


@contextmanager
def refuse_missing_fields(explainer: str, estimator: object) -> Iterator[None]:
    """Raise `ModelError` if the block reads a field that the estimator does not have."""
    try:
        yield
    except AttributeError as error:
        problem = f"cannot read this {type(estimator).__name__} ({error})"
        raise make_refusal(explainer, problem) from error

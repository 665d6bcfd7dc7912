"""The closed form of a linear model of words and columns: each column adds a number to a score."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import sparse
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.text.closed_forms.form import ClosedForm, Terms, sum_over_terms
from crowdclean.modalities.text.closed_forms.linear import LinearForm
from crowdclean.models.internals import Calibration


class ColumnEffects:
    """How a model's inputs differ between each document's own cells and the typical ones.

    Args:
        encode: From the places of cells, as rows by columns, to sparse inputs.
        places: The place of each document's own cells.
        typical: The place of each column's typical cell.

    Attributes:
        matters: Documents by columns: whether the typical cell would give other inputs.
        are_additive: Whether that difference is the same whatever the other columns hold.
    """

    def __init__(self, encode: Callable[[Array], Any], places: Array, typical: Array) -> None:
        own_places = np.repeat(places[:, None], len(typical), axis=1)
        own = encode(own_places)
        self._typical = encode(typical[None]).toarray().ravel()
        self._differences = []
        for column in range(len(typical)):
            altered = own_places.copy()
            altered[:, column] = typical[column]
            self._differences.append(own - encode(altered))

        self.matters = np.column_stack([each.getnnz(axis=1) > 0 for each in self._differences])
        rest = sparse.csr_matrix(own - sum(self._differences))
        self.are_additive = bool(np.allclose(rest.toarray(), self._typical))

    def list_terms(self) -> Any:
        """Return documents by terms, in which each cell that matters is a term of its own."""
        rows, columns = np.nonzero(self.matters)
        cells = (rows, columns * len(self.matters) + rows)
        shape = (len(self.matters), self.matters.size)
        return sparse.csr_matrix((np.ones(len(rows)), cells), shape=shape)

    def extend_form(self, form: ClosedForm) -> ClosedForm | None:
        """Return a form that also takes the terms of `list_terms`, if the model is linear."""
        if not isinstance(form, LinearForm):
            return None
        n_terms = form.coefficients.shape[1] - len(self._typical)
        of_words, of_columns = np.hsplit(form.slope * form.coefficients, [n_terms])
        of_cells = np.vstack([each @ of_columns.T for each in self._differences]).T
        intercepts = form.intercepts + of_columns @ self._typical
        return _MixedForm(of_words, of_cells, intercepts, form.norm)


class _MixedForm(LinearForm):
    """The terms after the words are cells, which have no part in a text's length."""

    def __init__(self, of_words: Array, of_cells: Array, intercepts: Array, norm: str | None):
        super().__init__(of_words, intercepts, Calibration(None), norm)
        self._of_cells = of_cells

    @override
    def _score(self, batch: Sequence[Terms], masks: Array) -> Array:
        n_terms = self.coefficients.shape[1]
        words = [_select(terms, terms.columns < n_terms) for terms in batch]
        cells = [_select(terms, terms.columns >= n_terms) for terms in batch]
        addends = self._of_cells[:, np.concatenate([terms.columns for terms in cells]) - n_terms]
        return np.asarray(super()._score(words, masks) + sum_over_terms(cells, addends, masks))


def _select(terms: Terms, is_taken: Array) -> Terms:
    columns, values, switches, label = terms
    return Terms(columns[is_taken], values[is_taken], switches[is_taken], label)

"""The closed form of linear models and naive Bayes."""

from collections.abc import Sequence

import numpy as np
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.text.closed_forms.form import (
    ClosedForm,
    Terms,
    measure_lengths,
    sum_over_terms,
)
from crowdclean.models.internals import Calibration


class LinearForm(ClosedForm):
    """A copy's score is the sum of coefficient times value over its terms, divided by its length.

    Attributes:
        coefficients: Scores by terms.
        slope: What calibration multiplies them by.
    """

    def __init__(
        self, coefficients: Array, intercepts: Array, calibration: Calibration, norm: str | None
    ) -> None:
        super().__init__(intercepts, calibration, norm)
        self.coefficients = coefficients
        self.slope = calibration.slope

    @property
    @override
    def heeds_every_term(self) -> bool:
        # Under a norm, even a term without a coefficient changes how much the others count.
        return bool(self.norm or self.coefficients.any(axis=0).all())

    @override
    def _score(self, batch: Sequence[Terms], masks: Array) -> Array:
        columns = np.concatenate([terms.columns for terms in batch])
        values = np.concatenate([terms.values for terms in batch])
        contributions = self.slope * self.coefficients[:, columns] * values
        scores = sum_over_terms(batch, contributions, masks)
        if self.norm:
            scores /= measure_lengths(batch, masks, self.norm)
        return scores

"""The closed form of linear models and naive Bayes."""

from collections.abc import Sequence

import numpy as np
from typing_extensions import override

from crowdclean.core.values import Array
from crowdclean.modalities.text.closed_forms.form import (
    ClosedForm,
    Terms,
    measure_lengths,
    sum_over_copies,
)
from crowdclean.models.internals import Calibration


class LinearForm(ClosedForm):
    """A copy's score is the sum of coefficient times value over its terms, divided by its length.

    Attributes:
        coefficients: Scores by terms, after calibration.
    """

    def __init__(
        self, coefficients: Array, intercepts: Array, calibration: Calibration, norm: str | None
    ) -> None:
        super().__init__(intercepts, calibration, norm)
        self.coefficients = calibration.slope * coefficients

    @property
    @override
    def heeds_every_term(self) -> bool:
        # Under a norm, even a term without a coefficient changes how much the others count.
        return bool(self.norm or self.coefficients.any(axis=0).all())

    @override
    def _score(self, batch: Sequence[Terms], masks: Array) -> Array:
        by_switch = []
        for coefficients in self.coefficients:
            for terms in batch:
                contributions = coefficients[terms.columns] * terms.values
                by_switch.append(terms.sum_by_switch(contributions, len(masks)))

        sums = sum_over_copies(np.array(by_switch), masks)
        scores = sums.reshape(len(self.coefficients), len(batch), -1)
        if self.norm:
            scores /= measure_lengths(batch, masks, self.norm)
        return scores

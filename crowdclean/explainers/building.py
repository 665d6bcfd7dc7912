"""Turning an explainer's weights into explanations."""

from typing import Any

import numpy as np
from scipy import sparse

from crowdclean.core.values import Array
from crowdclean.explainers.explanation import Explanation
from crowdclean.modalities.perturber import Perturber


def make_explanation(
    perturber: Perturber,
    row: int,
    features: Array,
    weights: Array,
    k: int | None,
    *,
    exact: bool = False,
    **more: Any,
) -> Explanation:
    """The explanation that holds the k strongest of these features, without those of no weight.

    Args:
        exact: The weights add up to a score, so they keep their precision and may be of absent words. Others are
            rounded to single precision, which hides what the order of sums leaves in the last digits.
        more: Further fields of the explanation.
    """
    rounded = weights.astype(np.float32)
    order = np.lexsort((features, -np.abs(rounded)))[: np.count_nonzero(rounded)][:k]
    names = {feature: perturber.names[feature] for feature in features[order].tolist()}
    described = names.items() if exact or perturber.features_have_values else ()
    label = perturber.labels[row]
    return Explanation(
        label=perturber.classes[label],
        probability=float(np.float32(perturber.probabilities[row, label])),
        weights=dict(
            zip(names.values(), (weights if exact else rounded)[order].tolist(), strict=True)
        ),
        classes=perturber.classes,
        modality=perturber.modality,
        document=perturber.get_document(row),
        conditions={
            name: found
            for feature, name in described
            if (found := perturber.describe(row, feature))
        },
        **more,
    )


def explain_credits(
    perturber: Perturber, credits: Any, owners: Any, biases: Array, k: int | None
) -> list[Explanation]:
    """Explanations from additive credits (documents by input columns). Credit that no feature owns joins the bias."""
    owned = sparse.csr_matrix(credits @ owners)
    biases = biases + np.asarray(credits @ (np.asarray(owners.sum(axis=1)).ravel() == 0)).ravel()
    bounds = zip(owned.indptr[:-1], owned.indptr[1:], strict=True)
    return [
        make_explanation(
            perturber,
            row,
            owned.indices[start:end],
            owned.data[start:end],
            k,
            exact=True,
            bias=float(biases[row]),
        )
        for row, (start, end) in enumerate(bounds)
    ]

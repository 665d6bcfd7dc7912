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
    max_features: int | None,
    *,
    exact: bool = False,
    **fields: Any,
) -> Explanation:
    """Return the explanation of one document that holds the strongest of these features.

    Features of no weight are left out. In a tie, the feature with the lower number comes first.

    Args:
        perturber: The documents and their model.
        row: The document's position in the perturber.
        features: The features, as positions in `perturber.names`.
        weights: The weight of each of them.
        max_features: The most features to keep, or None for all of them.
        exact: Whether the weights add up to a score. If so they keep their precision, and may
            belong to words that the document lacks. Other weights are rounded to single
            precision, which hides the noise that the order of adding leaves in the last digits.
        **fields: Further fields of the explanation, such as `fidelity`.
    """
    strongest = find_strongest(features, weights, max_features)
    kept_features = features[strongest].tolist()
    kept_weights = weights[strongest]
    if not exact:
        kept_weights = kept_weights.astype(np.float32)
    names = [perturber.names[feature] for feature in kept_features]

    # There is nothing to say of a word that is simply present, so most texts can skip this step.
    conditions = {}
    if exact or perturber.features_have_values:
        conditions = perturber.describe(row, kept_features)

    label, probability = perturber.predictions[row]
    return Explanation(
        label=label,
        probability=probability,
        weights=dict(zip(names, kept_weights.tolist(), strict=True)),
        classes=perturber.classes,
        modality=perturber.modality,
        document=perturber.get_document(row),
        conditions=conditions,
        **fields,
    )


def make_empty_explanation(perturber: Perturber, row: int, **fields: Any) -> Explanation:
    """Return an explanation of one document that has its prediction but no features."""
    return make_explanation(perturber, row, np.array([], dtype=int), np.array([]), None, **fields)


def explain_credits(
    perturber: Perturber, credits: Any, owners: Any, biases: Array, max_features: int | None
) -> list[Explanation]:
    """Return explanations of a model whose score is a bias plus a credit for each input column.

    A feature's weight is the credit of the input columns that it owns, such as the one-hot
    columns of a category. The credit of a column that no feature owns is added to the bias.

    Args:
        perturber: The documents and their model.
        credits: A sparse matrix, documents by input columns.
        owners: A sparse matrix, input columns by features, of the share that each feature owns.
        biases: Each document's bias.
        max_features: The most features to keep, or None for all of them.
    """
    by_feature = sparse.csr_matrix(credits @ owners)
    is_unowned = np.asarray(owners.sum(axis=1)).ravel() == 0
    biases = biases + np.asarray(credits @ is_unowned).ravel()

    explanations = []
    row_starts = by_feature.indptr.tolist()
    for row, bias in enumerate(biases.tolist()):
        entries = slice(row_starts[row], row_starts[row + 1])
        features = by_feature.indices[entries]
        weights = by_feature.data[entries]
        explanations.append(
            make_explanation(perturber, row, features, weights, max_features, exact=True, bias=bias)
        )
    return explanations


def find_strongest(features: Array, weights: Array, max_features: int | None) -> Array:
    """Return the positions of the largest absolute weights, strongest first and without zeros."""
    weights = weights.astype(np.float32)  # Noise in the last digits must not break a tie.
    strongest_first = np.lexsort((features, -np.abs(weights)))
    with_weight = strongest_first[: np.count_nonzero(weights)]
    return with_weight[:max_features]

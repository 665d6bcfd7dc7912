"""What an explainer is given, and what it returns."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from crowdclean.core.predicates import Predicate
from crowdclean.core.values import Array
from crowdclean.modalities.perturber import Perturber
from crowdclean.modalities.table.perturber import TablePerturber
from crowdclean.rounds.job import Card, Reason
from crowdclean.settings import Lime


@dataclass(frozen=True)
class Options:
    words: int | None
    seed: int
    lime: Lime
    min_recall: float
    find_background: Callable[
        [], Perturber
    ]  # The same model on its training documents, made only if needed.


@dataclass(frozen=True)
class Rule:
    """When all its predicates hold, the model usually predicts this class. Figures are from held-out documents."""

    prediction: Any
    threshold: float  # The least probability with which a class can be the predicted one.
    predicates: tuple[Predicate, ...]
    precision: float | None  # None if no held-out document meets it.
    coverage: float  # The share of the model's predictions of this class that meet it.

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, default=str)


@dataclass(frozen=True)
class Explanation:
    """Why a model predicted `label` for one document."""

    label: Any
    probability: float
    weights: dict[
        str, float
    ]  # Strongest first; in a tie, by the model's order. Positive supports `label`.
    classes: tuple[Any, ...]
    document: Any = field(repr=False, compare=False)
    conditions: dict[str, tuple[Predicate, ...]] = field(
        default_factory=dict
    )  # For columns and absent words.
    fidelity: float | None = None  # LIME: the local R². Rules: the held-out precision.
    bias: float | None = None  # Contributions and tree paths: what all the weights are added to.
    flipped: bool | None = None  # Greedy: whether removing these features changes the prediction.
    rule: Rule | None = None
    remark: str = ""

    def to_card(self, document_id: str = "") -> Card:
        reasons = tuple(
            Reason(name, weight, self.conditions.get(name, ()))
            for name, weight in self.weights.items()
        )
        return Card(document_id, str(self.label), reasons, flipped=self.flipped)

    def _repr_html_(self) -> str:
        from crowdclean.explainers.display import render_card

        return render_card(
            self.to_card(), self.document, [str(each) for each in self.classes], self.remark
        )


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
    described = names.items() if exact or isinstance(perturber, TablePerturber) else ()
    label = perturber.labels[row]
    return Explanation(
        label=perturber.classes[label],
        probability=float(np.float32(perturber.probabilities[row, label])),
        weights=dict(
            zip(names.values(), (weights if exact else rounded)[order].tolist(), strict=True)
        ),
        classes=perturber.classes,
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

"""What an explainer is given, and what it returns."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from crowdclean.records import Array, Card, Predicate, Reason
from crowdclean.settings import Lime
from crowdclean.subjects import Subject, TableSubject


@dataclass(frozen=True)
class Options:
    words: int | None
    seed: int
    lime: Lime
    min_recall: float
    find_background: Callable[[], Subject]  # The same model on its training documents, made only if needed.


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
    weights: dict[str, float]  # Strongest first; in a tie, by the model's order. Positive supports `label`.
    classes: tuple[Any, ...]
    document: Any = field(repr=False, compare=False)
    conditions: dict[str, tuple[Predicate, ...]] = field(default_factory=dict)  # For columns and absent words.
    fidelity: float | None = None  # LIME: the local R². Rules: the held-out precision.
    bias: float | None = None  # Contributions and tree paths: what all the weights are added to.
    flipped: bool | None = None  # Greedy: whether removing these features changes the prediction.
    rule: Rule | None = None
    remark: str = ""

    def to_card(self, document_id: str = "") -> Card:
        reasons = tuple(Reason(name, weight, self.conditions.get(name, ())) for name, weight in self.weights.items())
        return Card(document_id, str(self.label), reasons, flipped=self.flipped)

    def _repr_html_(self) -> str:
        from crowdclean.display import render_card

        return render_card(self.to_card(), self.document, [str(each) for each in self.classes], self.remark)


def make_explanation(
    subject: Subject, row: int, features: Array, weights: Array, k: int | None, **more: Any
) -> Explanation:
    """The explanation that holds the k strongest of these features, without those of no weight."""
    # Sampled weights are good to single precision, and rounding them hides what the order of sums leaves.
    rounded = weights.astype(np.float32)
    weights = weights if "bias" in more else rounded
    order = np.lexsort((features, -np.abs(rounded)))[: np.count_nonzero(rounded)][:k]
    chosen = features[order].tolist()
    # Explainers that only drop words never name an absent one, and can skip the look-up.
    if "conditions" not in more and (isinstance(subject, TableSubject) or "bias" in more):
        described = {subject.names[feature]: subject.describe(row, feature) for feature in chosen}
        more["conditions"] = {name: conditions for name, conditions in described.items() if conditions}
    return Explanation(
        label=subject.classes[subject.labels[row]],
        probability=float(np.float32(subject.probabilities[row, subject.labels[row]])),
        weights=dict(zip((subject.names[feature] for feature in chosen), weights[order].tolist(), strict=True)),
        classes=subject.classes,
        document=subject.get_document(row),
        **more,
    )


def explain_credits(subject: Subject, credits: Any, owners: Any, biases: Array, k: int | None) -> list[Explanation]:
    """Explanations from additive credits (documents by input columns). Credit that no feature owns joins the bias."""
    owned = sparse.csr_matrix(credits @ owners)
    biases = biases + np.asarray(credits @ (np.asarray(owners.sum(axis=1)).ravel() == 0)).ravel()
    bounds = zip(owned.indptr[:-1], owned.indptr[1:], strict=True)
    return [
        make_explanation(subject, row, owned.indices[start:end], owned.data[start:end], k, bias=float(biases[row]))
        for row, (start, end) in enumerate(bounds)
    ]

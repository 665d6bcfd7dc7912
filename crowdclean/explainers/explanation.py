"""What an explainer returns: explanations, and the rules that some of them hold."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from crowdclean.core.predicates import Constant, Predicate
from crowdclean.core.values import Array


@dataclass(frozen=True)
class Rule:
    """A few conditions under which a model usually predicts one class.

    `explain(..., method="rules")` puts one in the `rule` of each explanation that has any. A rule
    describes the model, whether or not the model is right. Its precision and coverage are measured
    on training documents that were held out from the search for rules.

    Attributes:
        prediction: The class that the model usually predicts when the rule is met.
        threshold: The least probability with which a class can be the predicted one, which is 1
            over the number of classes.
        predicates: One to three conditions, which must all hold. Each has a `feature`, an `op`
            such as "contains" or "<", and for a comparison a `constant`.
        precision: Of the documents that meet the rule, the share for which the model predicts
            this class. It is None if no held-out document meets the rule.
        coverage: Of the documents for which the model predicts this class, the share that meet
            the rule.
        n_meeting: How many training documents meet the rule, held out or not.
        n_agreeing: For how many of those the model predicts this class.
    """

    prediction: Any
    threshold: float
    predicates: tuple[Predicate, ...]
    precision: float | None
    coverage: float
    n_meeting: int = 0
    n_agreeing: int = 0

    def to_json(self) -> str:
        """Return the rule as a JSON object, with a key for each attribute."""
        return json.dumps(asdict(self), ensure_ascii=False, default=str)


@dataclass(frozen=True)
class Explanation:
    """Why a model predicted `label` for one document.

    `explain` returns these. As the last value of a notebook's cell, an explanation is shown as its
    document with the features highlighted.

    Attributes:
        label: The class that the model's own `predict` gives.
        probability: The model's probability of that class. It is None only in the explanations
            that a study stores for its workers, who are never shown it.
        weights: The weight of each feature, strongest first; in a tie, in the model's order.
            A positive weight supports `label`. A rule's features only share a weight of 1 evenly.
            A picture's features are the numbers in `segments`.
        classes: All of the model's classes.
        document: The explained text, the row as a dictionary, or the `picture` with its `segments`.
        conditions: What is true of a feature in this document, such as `age < 10`. Columns and
            absent words have conditions; a word that is simply there has none.
        fidelity: For LIME, the R² of the local model. For rules, the held-out precision.
        bias: For contributions and tree paths, the number that all the weights are added to.
        flipped: For greedy, whether the prediction changes once these words are removed, or
            these columns take the values in `changes`.
        rule: For rules, the rule that the document meets.
        remark: Why there are no weights, if that needs saying.
        modality: The kind of document, "text", "table", "image", or "mixed" for text and columns.
        document_id: The document's id, if it is one of a study's own.
        changes: For greedy on a table, the value that each column takes instead of its own. A
            date is text such as "2020-03-01", and a missing value is None.
        label_after: For greedy, the class that the model predicts instead, if `flipped`.
    """

    label: Any
    probability: float | None = None
    weights: dict[Any, float] = field(default_factory=dict)
    classes: tuple[Any, ...] = ()
    document: Any = field(default=None, repr=False, compare=False)
    conditions: dict[str, tuple[Predicate, ...]] = field(default_factory=dict)
    fidelity: float | None = None
    bias: float | None = None
    flipped: bool | None = None
    rule: Rule | None = None
    remark: str = ""
    modality: str = field(default="text", repr=False)
    document_id: str = field(default="", repr=False)
    changes: dict[str, Constant] = field(default_factory=dict)
    label_after: Any = None

    @property
    def segments(self) -> Array | None:
        """For a picture, the number of each pixel's region, as height by width."""
        return getattr(self.document, "segments", None)

    def restrict(self, features: Collection[str]) -> "Explanation":
        """Return the explanation with only these of its features, in the same order.

        A rule or a flip is true only of all its features, so it goes if any of them does.
        """
        weights = {name: weight for name, weight in self.weights.items() if name in features}
        if len(weights) == len(self.weights):
            return self
        conditions = {name: found for name, found in self.conditions.items() if name in features}
        without_claims = replace(self, rule=None, flipped=None, changes={}, label_after=None)
        return replace(without_claims, weights=weights, conditions=conditions)

    def _repr_html_(self) -> str:
        # Imported here because that module imports this one.
        from crowdclean.explainers.display import render_for_notebook

        return render_for_notebook(self)

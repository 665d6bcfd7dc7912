"""Ways to predict and explain documents in one pass through a model."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from crowdclean.core.documents import TRAIN, Document
from crowdclean.core.errors import ModelError
from crowdclean.core.values import Array
from crowdclean.explainers.building import find_strongest
from crowdclean.explainers.contributions import credit_inputs
from crowdclean.explainers.methods import EXPLAINERS
from crowdclean.explainers.options import Options
from crowdclean.modalities import Modality
from crowdclean.modalities.learner import MAX_BACKGROUND, TrainedModel
from crowdclean.modalities.perturber import Perturber
from crowdclean.models.classifier import Classifier
from crowdclean.models.pipelines import transform
from crowdclean.settings import Lime

MAX_FEATURES = 10  # In one explanation.

# Later digits depend on the order of adding, and so on the other documents in a batch.
_DECIMALS = 9


class Prediction(NamedTuple):
    """What a model says of one document, and why.

    Attributes:
        label: The predicted class, as a position in the study's classes.
        probabilities: That of each class.
        weights: The strongest features, in order. A positive weight supports the predicted class.
    """

    label: int
    probabilities: list[float]
    weights: dict[str, float]


class Predictor(Protocol):
    """A model with its explainer, whose name is `method`."""

    method: str

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each document, which does not depend on the others."""


class ExplainerPredictor:
    """Runs an explainer as `crowdclean explain` does. It suits any model that the explainer does.

    Attributes:
        read: Prepares documents for `classifier`.
        classifier: The part of the model that is explained.
        background: A sample of the training documents, prepared in that way.
    """

    def __init__(self, model: TrainedModel, modality: Modality, method: str) -> None:
        self.method = method
        learner = model.learner
        self.read, pipeline = learner.split_pipeline(model.pipeline)
        self.classifier = Classifier.wrap(pipeline)
        rows = learner.sample_rows(TRAIN, MAX_BACKGROUND)
        self.background = self.read(list(learner.splits[TRAIN].take(rows.tolist()).contents))
        self._features = learner.features
        self._modality = modality
        self._options = Options(MAX_FEATURES, 0, Lime(), 1, lambda: self.perturb(self.background))

    def perturb(self, prepared: Any) -> Perturber:
        """Return the perturber of documents that `read` has prepared."""
        return self._modality.make_perturber(self.classifier, prepared, self.background)

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each document."""
        perturber = self.perturb(self.read(list(documents)))
        predictions = []
        for row, explanation in enumerate(EXPLAINERS[self.method](perturber, self._options)):
            weights = {}
            for feature, weight in explanation.weights.items():
                weights[self._name(feature)] = round(weight, _DECIMALS)
            probabilities = _round(perturber.probabilities[row]).tolist()
            predictions.append(Prediction(int(perturber.labels[row]), probabilities, weights))
        return predictions

    def _name(self, feature: str | int) -> str:
        """A picture's explanation has its concepts by number."""
        return feature if isinstance(feature, str) else self._features[feature]


class InputsPredictor:
    """Gives contributions for a model in which each input always belongs to the same features.

    Finding out which they are costs far more than a prediction, and is done only once here.

    Raises:
        ModelError: The model's inputs depend on the documents.
    """

    method = "contributions"

    def __init__(self, exact: ExplainerPredictor) -> None:
        self._read = exact.read
        *self._encoders, self._estimator = exact.classifier.steps
        self._last_step = replace(exact.classifier, steps=[self._estimator])
        perturber = exact.perturb(exact.background)
        inputs = perturber.read_inputs()
        if inputs.estimator is not self._estimator:
            raise ModelError("The explainer reads a stand-in for the model.")
        self._owners = sparse.csr_matrix(inputs.owners)
        self._names = np.array(perturber.names, dtype=object)

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each document."""
        matrix = transform(self._encoders, self._read(list(documents)))
        probabilities, labels = self._last_step.answer(matrix)
        credits, _ = credit_inputs(self._estimator, matrix, labels)
        by_feature = sparse.csr_matrix(credits @ self._owners)
        return list_predictions(labels, probabilities, by_feature, self._names)


class UnexplainedPredictor:
    """Predicts with a model that has no feature left, and so has nothing to explain."""

    method = "none"

    def __init__(self, model: TrainedModel, modality: Modality) -> None:
        self._classifier = Classifier.wrap(model.pipeline)
        self._modality = modality

    def predict(self, documents: Sequence[Document]) -> list[Prediction]:
        """Return a prediction for each document."""
        probabilities, labels = self._classifier.answer(self._modality.list_given(list(documents)))
        pairs = zip(labels.tolist(), _round(probabilities).tolist(), strict=True)
        return [Prediction(label, own, {}) for label, own in pairs]


def list_predictions(
    labels: Array, probabilities: Array, weights: Any, names: Array
) -> list[Prediction]:
    """Return each document's prediction, with its strongest weights by name.

    Args:
        labels: Each document's predicted class.
        probabilities: Documents by classes.
        weights: A `csr_matrix` or its `SparseRows`, documents by features.
        names: Each feature's name.
    """
    starts = weights.indptr.tolist()
    rounded_probabilities = _round(probabilities).tolist()
    predictions = []
    for row, label in enumerate(labels.tolist()):
        entries = slice(starts[row], starts[row + 1])
        strongest = _name_strongest(weights.indices[entries], weights.data[entries], names)
        predictions.append(Prediction(label, rounded_probabilities[row], strongest))
    return predictions


def _name_strongest(features: Array, weights: Array, names: Array) -> dict[str, float]:
    strongest = find_strongest(features, weights, MAX_FEATURES)
    kept_names = names.take(features[strongest]).tolist()
    return dict(zip(kept_names, _round(weights[strongest]).tolist(), strict=True))


def _round(numbers: Array) -> Array:
    return numbers.astype(float, copy=False).round(_DECIMALS)

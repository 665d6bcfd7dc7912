"""The quickest way to predict and explain with one model, chosen once for all requests."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from crowdclean.core.documents import TRAIN, Document
from crowdclean.core.errors import ModelError
from crowdclean.deployment.predictors import (
    ExplainerPredictor,
    InputsPredictor,
    Prediction,
    Predictor,
    UnexplainedPredictor,
)
from crowdclean.deployment.word_predictor import WordPredictor
from crowdclean.modalities import Modality
from crowdclean.modalities.learner import TrainedModel
from crowdclean.modalities.text.meaning.learner import MeaningLearner
from crowdclean.models.internals import UNREADABLE

_N_TRIAL_DOCUMENTS = 50
_TOLERANCE = 1e-6


def choose_predictor(model: TrainedModel, modality: Modality) -> Predictor:
    """Return a predictor that gives exact contributions if the model has any, and otherwise LIME's.

    A shortcut reads fields whose meaning scikit-learn could change. So it is taken only if it
    gives the explainer's own answers for a sample of the training documents.

    A model with embeddings is changed in place: its pipeline gets the training words' vectors. Its
    answers stay the same, and only unseen words still need the encoder.
    """
    if model.is_empty:
        return UnexplainedPredictor(model, modality)
    if isinstance(model.learner, MeaningLearner):
        vectors = model.learner.counted[TRAIN].vectors
        model.pipeline[0].reader = replace(model.learner.reader, training_vectors=vectors)

    rows = model.learner.sample_rows(TRAIN, _N_TRIAL_DOCUMENTS, "trial")
    documents = model.learner.splits[TRAIN].take(rows.tolist()).contents
    exact = ExplainerPredictor(model, modality, "contributions")
    try:
        exact.predict(documents[:1])
    except ModelError:
        return ExplainerPredictor(model, modality, "lime")

    expected = exact.predict(documents)
    for shortcut in (WordPredictor, InputsPredictor):
        try:
            predictor = shortcut(exact)
            agrees_alone = _agrees(predictor, documents[:1], expected[:1])
            if agrees_alone and _agrees(predictor, documents, expected):
                return predictor
        except (ModelError, *UNREADABLE):
            continue  # The model is not of the form that this shortcut needs.
    return exact


def _agrees(
    predictor: Predictor, documents: Sequence[Document], expected: list[Prediction]
) -> bool:
    for ours, theirs in zip(predictor.predict(documents), expected, strict=True):
        if ours.label != theirs.label or ours.weights.keys() != theirs.weights.keys():
            return False
        our_numbers = [*ours.probabilities, *map(ours.weights.get, theirs.weights)]
        their_numbers = [*theirs.probabilities, *theirs.weights.values()]
        if not np.allclose(np.array(our_numbers), their_numbers, rtol=0, atol=_TOLERANCE):
            return False
    return True

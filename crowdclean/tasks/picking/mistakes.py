"""The documents that the model gets wrong and, if those are too few, the ones it nearly does."""

import numpy as np

from crowdclean.core.values import Array
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.scoring import encode_labels
from crowdclean.tasks.picking.request import Candidate, PickRequest


def pick(request: PickRequest) -> list[Candidate]:
    """Return mistakes by lot and then, from the pool, the right answers with the least margin.

    Mistakes are rare, so they are sought in the whole split. In a tie of margins, the document
    that is earlier in the file wins.
    """
    assert request.measure_margins
    margins = request.measure_margins()
    wrong = request.rng.permutation(np.flatnonzero(margins < 0)).tolist()
    mistakes = [row for row in wrong if row not in request.withheld]
    right = [row for row in request.pool if margins[row] >= 0]
    right.sort(key=margins.__getitem__)
    return request.take_in_order([*mistakes, *right])


def measure_margins(model: TrainedModel, split: str) -> Array:
    """Return by how much each document's true class leads the likeliest other, or -1 if it lost."""
    probabilities = model.predict(split)
    truth = encode_labels(model.learner.splits[split].labels, list(model.pipeline.classes_))
    runner_up, best = np.sort(probabilities, axis=1)[:, -2:].T
    return np.where(probabilities.argmax(axis=1) == truth, best - runner_up, -1.0)

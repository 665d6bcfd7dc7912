"""Drawing the predictions that each worker rates, a few of them mistakes.

They come from the in-domain split that the arm shows, with the answers of the very model that is
explained. If it makes too few mistakes there, workers see fewer. None is ever made up, or taken
from the out-of-domain documents.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from crowdclean.core.notes import write_count
from crowdclean.core.seeds import derive_seed, make_rng
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Arm
from crowdclean.tasks.choosing import explain_chosen
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.kind import Remark
from crowdclean.tasks.rate.content import RateContent


class _Supply(NamedTuple):
    """The rows that the model gets wrong and right, and how many of each a task has."""

    wrong: list[int]
    right: list[int]
    n_wrong: int
    n_right: int


def prepare_contents(parent: ContentRequest) -> list[RateContent]:
    """Return the content for each worker, who gets a draw and an order of their own."""
    arm = parent.arm
    learner = parent.model.learner
    labels = learner.splits[arm.show].labels
    supply = _find_supply(arm, parent.model)

    contents = []
    for child in range(arm.n_children[0]):
        names = (learner.settings.seed, arm.name, child)
        rng = make_rng(*names, "documents")
        drawn = _draw(supply.wrong, supply.n_wrong, labels, rng)
        drawn += _draw(supply.right, supply.n_right, labels, rng)
        rows = rng.permutation(drawn).tolist()

        explanations = explain_chosen(parent.model, arm, rows, derive_seed(*names, "explainer"))
        contents.append(RateContent(explanations, tuple(labels[row] for row in rows)))
    return contents


def assess_supply(arm: Arm, model: TrainedModel) -> list[Remark]:
    """Return what an arm's workers will see, with a warning if that is not what it asks for."""
    supply = _find_supply(arm, model)
    n_shown = supply.n_wrong + supply.n_right
    n_documents = len(supply.wrong) + len(supply.right)
    text = (
        f"The model makes {write_count(len(supply.wrong), 'mistake')} on "
        f"{write_count(n_documents, f'in-domain {arm.show} document')}. Each worker sees "
        f"{write_count(n_shown, 'prediction')} with {write_count(supply.n_wrong, 'mistake')}"
    )
    if (n_shown, supply.n_wrong) == (arm.documents, arm.n_mistakes):
        return [Remark(f"{text}.")]
    text += f", and not {arm.documents} with {arm.n_mistakes}."
    if supply.n_wrong < arm.n_mistakes:
        text += (
            " Out-of-domain documents are never shown, so the model will look better than was "
            f"planned. To show more mistakes, add harder documents to {arm.show} under [data]."
        )
    return [Remark(text, is_warning=True)]


def _find_supply(arm: Arm, model: TrainedModel) -> _Supply:
    """Right answers make up for missing mistakes, but never the other way round."""
    predicted = np.take(model.learner.classes, model.predict(arm.show).argmax(axis=1))
    is_right = predicted == np.array(model.learner.splits[arm.show].labels)
    wrong = np.flatnonzero(~is_right).tolist()
    right = np.flatnonzero(is_right).tolist()
    n_wrong = min(arm.n_mistakes, len(wrong))
    n_right = min(arm.documents - n_wrong, len(right))
    return _Supply(wrong, right, n_wrong, n_right)


def _draw(rows: Sequence[int], n_rows: int, labels: Sequence[str], rng: Generator) -> list[int]:
    """Return some of the rows by lot, spread as evenly as can be over their true classes."""
    n_seen: Counter[str] = Counter()
    turns = {}
    for row in rng.permutation(rows).tolist():
        n_seen[labels[row]] += 1
        turns[row] = n_seen[labels[row]] + rng.random()  # The classes take turns, in any order.
    return sorted(turns, key=lambda row: turns[row])[:n_rows]

"""A few held-out documents, explained by the uncleaned model and by each arm's consensus."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.seeds import make_rng
from crowdclean.explainers.display import ShownExplanation, show_explanation
from crowdclean.explainers.study_documents import explain_quickly
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Wording

_N_DOCUMENTS = 3
_N_FEATURES = 4


@dataclass(frozen=True)
class Comparison:
    """One document before and after cleaning.

    Attributes:
        document_id: Its id in the main split.
        truth: Its true class.
        explanations: Its explanation by each model that has a feature left, by their headings.
    """

    document_id: str
    truth: str
    explanations: dict[str, ShownExplanation]


def compare_explanations(
    snapshot: Snapshot, models: Mapping[str, TrainedModel]
) -> list[Comparison]:
    """Return some documents of the main split with each model's explanation.

    They are drawn by lot, first among those on which the models disagree. Whether a change was for
    the better plays no part, so the examples do not flatter.
    """
    models = {heading: model for heading, model in models.items() if not model.is_empty}
    if len(models) < 2:
        return []
    split_name = snapshot.settings.main_split
    split = next(iter(models.values())).learner.splits[split_name]
    predicted = np.array([model.predict(split_name).argmax(axis=1) for model in models.values()])
    all_agree = (predicted == predicted[0]).all(axis=0)
    shuffled = make_rng(snapshot.settings.seed, "before and after").permutation(len(split))
    rows = sorted(shuffled.tolist(), key=lambda row: all_agree[row])[:_N_DOCUMENTS]

    comparisons = [Comparison(split.ids[row], split.labels[row], {}) for row in rows]
    for heading, model in models.items():
        explanations = explain_quickly(model, split_name, rows, _N_FEATURES)
        for row, comparison, explanation in zip(rows, comparisons, explanations, strict=True):
            comparison.explanations[heading] = show_explanation(
                explanation, split.contents[row], snapshot.modality, snapshot.classes, Wording()
            )
    return comparisons

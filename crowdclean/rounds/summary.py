"""What analysts see of a model. It is drawn while the model is at hand, because no request may train."""

import numpy as np

from crowdclean.core.documents import TRAIN
from crowdclean.core.values import Array
from crowdclean.rounds.job import Card, Example, Job, ModelSummary
from crowdclean.settings import Arm
from crowdclean.study.prepared import PreparedStudy, Trained
from crowdclean.tasks.picking.submodular import measure_importance

_N_TOP = 15
_N_EXAMPLES = 2


def _choose_quick_lime(model: Trained) -> Arm:
    """LIME whatever the arms' explainers, so that they compare; no costlier than any arm, as a model may be slow."""
    arms = model.learner.settings.arm
    return Arm(
        name="sketch",
        samples=min(400, *(arm.samples for arm in arms)),
        pool=min(arm.pool for arm in arms),
    )


def sketch(model: Trained, n_documents: int) -> list[Card]:
    """Quick explanations of some training documents."""
    quick = _choose_quick_lime(model)
    return model.explain(
        TRAIN, model.learner.sample_rows(TRAIN, min(n_documents, quick.pool)).tolist(), quick, 10
    )


def rank_features(model: Trained, n_documents: int) -> dict[str, float]:
    """The features that the model leans on, with their importance, strongest first."""
    return dict(
        sorted(
            measure_importance(sketch(model, n_documents)).items(),
            key=lambda item: (-item[1], item[0]),
        )
    )


def summarise_model(
    prepared: PreparedStudy, model: Trained, job: Job, probabilities: dict[str, Array]
) -> ModelSummary:
    weights, features = model.weighting.weights, model.learner.features
    inferred = np.flatnonzero((weights > 0) & (weights < 1))
    return ModelSummary(
        top_features=dict(list(rank_features(model, 30).items())[:_N_TOP]),
        inferred={
            features[i]: float(weights[i])
            for i in inferred[np.argsort(-weights[inferred], kind="stable")[:30]]
        },
        examples=_find_examples(
            prepared, model, job.baseline, probabilities[prepared.settings.main_split]
        ),
    )


def _find_examples(
    prepared: PreparedStudy, model: Trained, before: Array | None, after: Array
) -> tuple[Example, ...]:
    """The documents fixed and broken since round 0 whose true class's probability moved most."""
    if before is None:
        return ()
    split = prepared.settings.main_split
    truth, documents = prepared.truth[split], prepared.dataset.held_out[split]
    change = (after.argmax(axis=1) == truth).astype(int) - (before.argmax(axis=1) == truth)
    order = np.argsort(-np.abs(after - before)[np.arange(len(truth)), truth], kind="stable")
    rows = [row for sign in (1, -1) for row in order[change[order] == sign][:_N_EXAMPLES].tolist()]
    cards = model.explain(split, rows, _choose_quick_lime(model), 5)
    return tuple(
        Example(bool(change[row] > 0), documents.labels[row], card)
        for row, card in zip(rows, cards, strict=True)
    )

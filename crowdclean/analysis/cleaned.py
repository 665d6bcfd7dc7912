"""Taking a model out of a study: any one of them, or an arm's consensus."""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.threads import one_thread
from crowdclean.core.votes import Decisions
from crowdclean.models.scoring import score
from crowdclean.storage import GOLD
from crowdclean.study.prepared import PreparedStudy, Trained


def find_consensus(snapshot: Snapshot, arm: str) -> Decisions:
    """Each word as most of the arm's first-round paths that judged it left it. No score has any part in this."""
    beliefs: dict[str, dict[tuple[int, ...], list[bool]]] = defaultdict(lambda: defaultdict(list))
    for model in snapshot.list_last_models(arm):
        for feature, belief in snapshot.judgements[model.id].belief.items():
            beliefs[feature][model.steps[:1]].append(belief >= 0.5)
    return Decisions(
        {
            feature: round(fmean(map(fmean, paths.values())), 9)
            for feature, paths in sorted(beliefs.items())
        }
    )


@one_thread()
def rebuild(snapshot: Snapshot, prepared: PreparedStudy, name: str | None) -> Trained:
    """Train a model again from its stored judgements. An arm's name means its consensus; None, the first arm's."""
    arms = {arm.name: arm for arm in snapshot.settings.arm}
    if (name := name or next(iter(arms))) in arms:
        return prepared.train(arms[name], find_consensus(snapshot, name))
    model = snapshot.find_model(name)
    return (
        prepared.train_gold(model.path)
        if model.arm == GOLD
        else prepared.train(arms[model.arm], snapshot.judgements[model.id])
    )


def tabulate_weights(model: Trained) -> pd.DataFrame:
    """Every feature's weight, and whether people judged it or it was inferred."""
    weights, belief = model.weighting.weights, model.judgements.belief
    judged = np.array([feature in belief for feature in model.learner.features])
    source = np.select(
        [judged & (weights > 0), judged, weights == 0, weights < 1],
        ["kept", "vetoed", "removed", "inferred"],
        "unjudged",
    )
    table = pd.DataFrame({"feature": model.learner.features, "weight": weights, "source": source})
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def tabulate_consensus(prepared: PreparedStudy, models: dict[str, Trained]) -> pd.DataFrame:
    rows = [
        (arm, split, metric, value)
        for arm, model in models.items()
        for split, truth in prepared.truth.items()
        for metric, value in score(
            truth, model.classifier.predict(split, np.arange(len(truth))), prepared.dataset.classes
        ).items()
    ]
    return pd.DataFrame(rows, columns=["arm", "split", "metric", "value"])

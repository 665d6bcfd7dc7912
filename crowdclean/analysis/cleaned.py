"""Taking a model out of a study: any one of them, or an arm's consensus."""

from collections import defaultdict
from statistics import fmean

import numpy as np
import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.threads import one_thread
from crowdclean.core.votes import Decisions
from crowdclean.modalities.learner import TrainedModel
from crowdclean.storage import GoldModel
from crowdclean.study.prepared import PreparedStudy


def find_consensus(snapshot: Snapshot, arm: str) -> Decisions:
    """Each word as most of the arm's first-round paths that judged it left it. No score has any part in this."""
    beliefs: dict[str, dict[tuple[int, ...], list[bool]]] = defaultdict(lambda: defaultdict(list))
    for model in snapshot.list_last_models(arm):
        for feature, belief in snapshot.decisions[model.id].belief.items():
            beliefs[feature][model.steps[:1]].append(belief >= 0.5)
    return Decisions(
        {
            feature: round(fmean(map(fmean, paths.values())), 9)
            for feature, paths in sorted(beliefs.items())
        }
    )


@one_thread()
def rebuild(snapshot: Snapshot, prepared: PreparedStudy, name: str | None) -> TrainedModel:
    """Train a model again from its stored decisions. An arm's name means its consensus; None, the first arm's."""
    arms = {arm.name: arm for arm in snapshot.settings.arm}
    if (name := name or next(iter(arms))) in arms:
        return prepared.train(arms[name], find_consensus(snapshot, name))
    model = snapshot.find_model(name)
    if isinstance(model, GoldModel):
        return prepared.train_gold(model.gold)
    return prepared.train(arms[model.arm], snapshot.decisions[model.id])


def tabulate_weights(model: TrainedModel) -> pd.DataFrame:
    """Every feature's weight, and whether people judged it or it was inferred."""
    weights, belief = model.weighting.weights, model.decisions.belief
    judged = np.array([feature in belief for feature in model.learner.features])
    source = np.select(
        [judged & (weights > 0), judged, weights == 0, weights < 1],
        ["kept", "vetoed", "removed", "inferred"],
        "unjudged",
    )
    table = pd.DataFrame({"feature": model.learner.features, "weight": weights, "source": source})
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def tabulate_consensus(prepared: PreparedStudy, models: dict[str, TrainedModel]) -> pd.DataFrame:
    rows = [
        (arm, split, metric, value)
        for arm, model in models.items()
        for split, scores in prepared.evaluate(model).scores.items()
        for metric, value in scores.items()
    ]
    return pd.DataFrame(rows, columns=["arm", "split", "metric", "value"])

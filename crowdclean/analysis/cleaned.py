"""Taking a model out of a study: any one of them, or an arm's consensus."""

import logging
from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

import numpy as np
import pandas as pd

from crowdclean.analysis.older_focus import has_older_results
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.team import describe_lag
from crowdclean.core.names import name_split
from crowdclean.core.threads import one_thread
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.core.votes import KEEP_EVIDENCE, MARK_EVIDENCE, Decisions
from crowdclean.modalities.learner import TrainedModel
from crowdclean.settings import Arm
from crowdclean.settings.model import MODEL_KINDS
from crowdclean.storage import ArmModel, GoldModel
from crowdclean.study.prepared import PreparedStudy

logger = logging.getLogger(__name__)

# Another machine or library may round differently, and stop a solver a step sooner or later.
SAME_PROBABILITY = 0.005


class _ConsensusRow(NamedTuple):
    arm: str
    split: str
    metric: str
    value: float


def find_consensus(snapshot: Snapshot, arm: str) -> Decisions:
    """Return the decisions on which most of an arm's first-round paths agree.

    Each path that judged a feature has one vote on it, which is divided evenly among the last
    models on that path that judged it. So a path does not count for more by having more models.
    A tie does not veto the feature. Where workers can endorse, a path that left a feature
    unmarked has no vote on it, and a tie leaves it unmarked. Scores play no part, so the consensus
    can be tested fairly on the held-out documents.

    A team's list has one last model, so its consensus is that model's decisions.
    """
    models_by_path: dict[tuple[int, ...], list[ArmModel]] = defaultdict(list)
    for model in snapshot.list_last_models(arm):
        models_by_path[model.steps[:1]].append(model)

    path_votes = defaultdict(list)
    for models in models_by_path.values():
        for feature, share in _measure_share_kept(snapshot, models).items():
            path_votes[feature].append(share)

    can_endorse = snapshot.settings.get_arm(arm).can_endorse
    evidence = {}
    n_undecided = _count_undecided_rounds(snapshot, arm)
    for feature, shares in sorted(path_votes.items()):
        # Without rounding, a tie could fall just under zero.
        lead = round(2 * sum(shares) - len(shares), 9)
        if can_endorse and lead == 0:
            n_undecided.setdefault(feature, 1)
            continue
        is_marked = can_endorse or lead < 0
        evidence[feature] = lead * (MARK_EVIDENCE if is_marked else KEEP_EVIDENCE)
    return Decisions(evidence, n_undecided)


def _count_undecided_rounds(snapshot: Snapshot, arm: str) -> dict[str, int]:
    """Return the most rounds for which any of the arm's paths left each feature undecided."""
    most_rounds: Counter[str] = Counter()
    for model in snapshot.list_last_models(arm):
        most_rounds |= Counter(snapshot.decisions[model.id].n_undecided)
    return dict(most_rounds)


def _measure_share_kept(snapshot: Snapshot, models: list[ArmModel]) -> dict[str, float]:
    """Return, for each feature, the share that kept it among the models that judged it."""
    was_kept = defaultdict(list)
    for model in models:
        for feature, evidence in snapshot.decisions[model.id].evidence.items():
            was_kept[feature].append(evidence >= 0)
    return {feature: fmean(outcomes) for feature, outcomes in was_kept.items()}


@one_thread()
def rebuild(snapshot: Snapshot, prepared: PreparedStudy, name: str | None) -> TrainedModel:
    """Train one of a study's models again from its stored decisions.

    A warning is logged if it does not give the predictions that were stored for it. A consensus has
    none, so with a researcher's own classifier the uncleaned model is tried in its place.

    Args:
        snapshot: The study's results.
        prepared: Its documents, ready for training.
        name: A model's name, a gold standard's name, "uncleaned", "original", or an arm's name
            for that arm's consensus. None means the first arm's consensus.

    Raises:
        NotFoundError: If no arm or trained model has this name.
    """
    arms = {arm.name: arm for arm in snapshot.settings.arm}
    if not name:
        name = snapshot.settings.arm[0].name
    if name in arms:
        for sentence in describe_lag(snapshot):
            logger.warning("%s: %s", snapshot.study.name, sentence)
        _warn_unless_cleaned(snapshot, name)
        uncleaned = snapshot.find_uncleaned(name)
        if snapshot.settings.for_arm(name).model.kind not in MODEL_KINDS and uncleaned:
            model = prepared.train(arms[name], Decisions())
            _warn_unless_as_scored(snapshot, model, uncleaned.id, UNCLEANED)
        return prepared.train(arms[name], find_consensus(snapshot, name))

    if name == ORIGINAL and snapshot.original:
        model = prepared.load_original()
        _warn_unless_as_scored(snapshot, model, snapshot.original.id, name)
        return model

    record = snapshot.find_model(name)
    if isinstance(record, GoldModel):
        model = prepared.train_gold(record.gold)
    else:
        model = prepared.train(arms[record.arm], snapshot.decisions[record.id])
        if record.round > 0 and has_older_results(snapshot, record.arm):
            return model  # It is known to differ, and has a warning of its own.
    _warn_unless_as_scored(snapshot, model, record.id, name)
    return model


def _warn_unless_cleaned(snapshot: Snapshot, arm: str) -> None:
    if snapshot.task_kind.retrains and not snapshot.list_cleaned_models(arm):
        logger.warning(
            f"{snapshot.study.name}: no model of “{arm}” has been cleaned yet, so this is the "
            "uncleaned one."
        )


def _warn_unless_as_scored(
    snapshot: Snapshot, model: TrainedModel, model_id: int, name: str
) -> None:
    split = snapshot.settings.main_split
    stored = snapshot.read_probabilities(split)[model_id]
    rebuilt = model.predict(split)
    truth = snapshot.truth[split]
    n_changed = np.count_nonzero(stored.argmax(axis=1) != rebuilt.argmax(axis=1))
    if n_changed == 0 and np.allclose(stored, rebuilt, rtol=0, atol=SAME_PROBABILITY):
        return
    accuracy = np.mean(rebuilt.argmax(axis=1) == truth)
    scored_accuracy = np.mean(stored.argmax(axis=1) == truth)
    logger.warning(
        f"{snapshot.study.name}: the models that you get now are not the ones that were scored. "
        f"Built again, {name!r} gives other probabilities {name_split(split)}, and another class "
        f"for {n_changed} of {len(truth)} documents: its accuracy is {accuracy:.1%}, and was "
        f"{scored_accuracy:.1%}. Either the classifier draws random numbers that the study's seed "
        "does not reach, or a library or file that it uses has changed."
    )


def find_cleaning_arm(snapshot: Snapshot, name: str | None) -> Arm | None:
    """Return the arm whose workers cleaned a model, which is named as for `rebuild`.

    A gold standard has none, and neither has a model of round 0.
    """
    if not name:
        return snapshot.settings.arm[0]
    for arm in snapshot.settings.arm:
        if arm.name == name:
            return arm
    if name == ORIGINAL and snapshot.original:
        return None
    model = snapshot.find_model(name)
    if isinstance(model, GoldModel) or model.round == 0:
        return None
    return snapshot.settings.get_arm(model.arm)


def tabulate_weights(model: TrainedModel, *, can_endorse: bool = False) -> pd.DataFrame:
    """Return how much each feature counts in a model, from 1 down to 0.

    The column `source` says what the crowd made of the feature. With two answers it was "kept" or
    "vetoed", and with three "endorsed", "vetoed" or "unmarked", which includes marks that cancel
    out. Any other was "removed" by a gold standard's list, has an "inferred" weight, or is
    "unjudged" and counts in full. Features of equal weight stay in the model's order.
    """
    decisions = model.decisions
    shown = dict.fromkeys(decisions.kept, "endorsed" if can_endorse else "kept")
    shown |= dict.fromkeys(decisions.vetoed, "vetoed")
    shown |= dict.fromkeys(decisions.unmarked, "unmarked")

    features = model.learner.features
    weights = model.weighting.weights
    sources = []
    for feature, weight in zip(features, weights.tolist(), strict=True):
        sources.append(shown.get(feature) or _name_unshown_source(weight, model))
    table = pd.DataFrame({"feature": features, "weight": weights, "source": sources})
    return table.sort_values("weight", ascending=False, kind="stable", ignore_index=True)


def _name_unshown_source(weight: float, model: TrainedModel) -> str:
    if weight == 0 and model.weighting.relevance is None:
        return "removed"
    if weight < 1:
        return "inferred"
    return "unjudged"


def tabulate_consensus(prepared: PreparedStudy, models: dict[str, TrainedModel]) -> pd.DataFrame:
    """Return every score of the consensus models, which are given by the name of their arm."""
    rows = []
    for arm, model in models.items():
        for split, scores in prepared.evaluate(model).scores.items():
            for metric, value in scores.items():
                rows.append(_ConsensusRow(arm, split, metric, value))
    return pd.DataFrame(rows, columns=_ConsensusRow._fields)

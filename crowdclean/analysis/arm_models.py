"""Caveats about the models that the arms start from."""

from collections.abc import Iterator

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import join_with_and, name_split
from crowdclean.models.scoring import SHARE
from crowdclean.settings import Model, Settings
from crowdclean.settings.arm_models import list_arm_names, split_by_model

# A class's share of the predictions may exceed its true share by this much without a caveat.
_TOLERATED_BIAS = 0.2


def describe_own_models(settings: Settings) -> Iterator[str]:
    """Say which comparisons are between different models, if any are."""
    parts = split_by_model(settings)
    if len(parts) == 1:
        return
    keys = [key for key in Model.model_fields if _differ_in(parts, key)]
    yield (
        f"The arms' models differ in {join_with_and(keys)}, so a gap between arms may come from "
        "the models and not from the workers."
    )
    if settings.trained_gold:
        yield f"Gold standards are trained with the model of {_name_arms(parts[0])} alone."

    encoders = {part.encoder for part in parts} - {None}
    if len(encoders) > 1:
        part = next(part for part in parts if part.encoder == settings.encoder)
        yield f"“{settings.encoder_baseline}” uses the embeddings of {_name_arms(part)}."


def name_uncleaned(settings: Settings, part: Settings) -> str:
    """Return what a sentence opens with to name the round 0 of one of `split_by_model`."""
    if len(part.arm) == len(settings.arm):
        return "The uncleaned model"
    return f"The uncleaned model of {_name_arms(part)}"


def describe_bias(snapshot: Snapshot) -> Iterator[str]:
    """Point out each class that an uncleaned model predicts far more often than it occurs."""
    if not snapshot.task_kind.needs_ood:
        return
    for part in split_by_model(snapshot.settings):
        uncleaned = snapshot.find_uncleaned(part.arm[0].name)
        if uncleaned:
            subject = name_uncleaned(snapshot.settings, part)
            yield from _describe_bias_of(snapshot, uncleaned.id, subject)


def _describe_bias_of(snapshot: Snapshot, model_id: int, subject: str) -> Iterator[str]:
    split = snapshot.settings.main_split
    scores = snapshot.scores[model_id][split]
    if "auc" not in scores:
        return

    for position, label in enumerate(snapshot.classes):
        predicted_share = scores[SHARE + label]
        true_share = (snapshot.truth[split] == position).mean()
        if predicted_share > true_share + _TOLERATED_BIAS:
            yield (
                f"{subject} calls {predicted_share:.0%} of documents {name_split(split)} "
                f"“{label}” (truly {true_share:.0%}) with an AUC of {scores['auc']:.3f}. "
                "Accuracy can rise just by losing that bias, so read it beside AUC."
            )


def _differ_in(parts: list[Settings], key: str) -> bool:
    first, *others = (getattr(part.model, key) for part in parts)
    return any(value != first for value in others)


def _name_arms(part: Settings) -> str:
    return join_with_and(f"“{name}”" for name in list_arm_names(part))

"""Which arms share a model. Most studies have one model for all."""

from crowdclean.core.values import THRESHOLD_RESET
from crowdclean.settings.arm import Arm
from crowdclean.settings.study import Settings


def split_by_model(settings: Settings) -> list[Settings]:
    """Return, for each distinct model, the settings of a study with only the arms that use it.

    The first is the main model, with which gold standards are trained. That is the one under
    `[model]` or, if no arm uses that, the first arm's.
    """
    if all(arm.model is None for arm in settings.arm):
        return [settings]
    models = [settings.for_arm(arm.name).model.model_dump() for arm in settings.arm]
    distinct = []
    for model in [settings.model.model_dump(), *models]:
        if model in models and model not in distinct:
            distinct.append(model)

    parts = []
    for model in distinct:
        arms = [arm for arm, own in zip(settings.arm, models, strict=True) if own == model]
        parts.append(_narrow(settings, arms))
    return parts


def select_model(settings: Settings, arm: str) -> Settings:
    """Return the one of `split_by_model` that has this arm."""
    return next(part for part in split_by_model(settings) if arm in list_arm_names(part))


def has_several_models(settings: Settings) -> bool:
    """Return whether the arms differ in their model, and so in round 0."""
    return len(split_by_model(settings)) > 1


def list_arm_names(settings: Settings) -> list[str]:
    """Return the arms' names, in the study file's order."""
    return [arm.name for arm in settings.arm]


def name_reset(settings: Settings, arm: str) -> str:
    """Return what the threshold reset of an arm's model is called.

    Among several, each is named after the first arm that has its model.
    """
    if not has_several_models(settings):
        return THRESHOLD_RESET
    return f"{THRESHOLD_RESET} ({select_model(settings, arm).arm[0].name})"


def name_resets(settings: Settings) -> dict[str, str]:
    """Return the name of each threshold reset, with the first arm that has its model."""
    arms = [part.arm[0].name for part in split_by_model(settings)]
    return {name_reset(settings, arm): arm for arm in arms}


def _narrow(settings: Settings, arms: list[Arm]) -> Settings:
    own = settings.for_arm(arms[0].name)
    plain_arms = tuple(arm.model_copy(update={"model": None}) for arm in arms)
    update = {"arm": plain_arms, "model": own.model, "recorded": own.recorded}
    return settings.model_copy(update=update)

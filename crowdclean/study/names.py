"""Refusing names under which one line of a chart, or one model, would hide another."""

import re
import unicodedata

from crowdclean.core.errors import SettingsError
from crowdclean.core.values import ORIGINAL, UNCLEANED
from crowdclean.settings import Settings
from crowdclean.settings.arm_models import name_resets

# An arm's models are called "crowd/0", "crowd/3.1.2" and, once regrown, "crowd/3.1.2~1".
_MODEL_OF_ARM = re.compile(r"(?P<arm>.*)/\d+(\.\d+)*(~\d+)?")

_UNSEEN = ("Zs", "Zl", "Zp", "Cc", "Cf")  # Unicode's categories of spaces and control characters.


def require_distinct_names(settings: Settings, source: str) -> None:
    """Refuse an arm or gold standard whose name is taken, even if case or spacing differ.

    Raises:
        SettingsError: A name is blank or taken. The message opens with `source`.
    """
    arms = {_fold(arm.name): arm.name for arm in settings.arm}
    owners: dict[str, str] = {}
    for name, owner in _list_names(settings):
        folded = _fold(name)
        if not folded:
            raise SettingsError(f"{source}: {owner} has a blank name. Give it one.")
        rival = owners.get(folded)
        model = _MODEL_OF_ARM.fullmatch(folded)
        if model and model["arm"] in arms:
            rival = f"a model of the arm {arms[model['arm']]!r}"
        if rival:
            raise SettingsError(
                f"{source}: {owner} and {rival} would share a name in charts, tables and "
                "commands. Choose a name that differs in more than case or spacing."
            )
        owners[folded] = owner


def _list_names(settings: Settings) -> list[tuple[str, str]]:
    """Return each name that results can show, with what a message calls its bearer."""
    names = [(UNCLEANED, f"the {UNCLEANED} model")]
    baselines = [*name_resets(settings), settings.encoder_baseline]
    if settings.recorded.original:
        baselines.append(ORIGINAL)
    for baseline in baselines:
        for name in (baseline, f"baseline/{baseline}", f"baseline: {baseline}"):
            names.append((name, f"the baseline {baseline!r}"))
    for gold in settings.gold:
        for name in (gold.name, f"gold/{gold.name}", f"gold: {gold.name}"):
            names.append((name, f"the gold standard {gold.name!r}"))
    for arm in settings.arm:
        names.append((arm.name, f"the arm {arm.name!r}"))
    return names


def _fold(name: str) -> str:
    """Return what a reader sees of a name, without case and spacing."""
    characters = unicodedata.normalize("NFKC", name).casefold()
    return "".join(char for char in characters if unicodedata.category(char) not in _UNSEEN)

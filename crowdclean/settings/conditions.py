"""What an arm may show in place of the usual explanation."""

from typing import Literal, TypeAlias

from crowdclean.core.errors import suggest
from crowdclean.settings.section import names_a_function

NO_EXPLAINER = "none"

# The explainers that are built in.
EXPLAINER_NAMES = ("lime", "contributions", "tree-path", "rules", "greedy", "random", NO_EXPLAINER)

# The picks that choose documents by the weights in their explanations.
_WEIGHING_PICKS = ("submodular", "fresh")

# A part of an explanation that an arm can hide.
Part: TypeAlias = Literal["highlights", "strengths", "prediction"]


def check_explainer(explainer: str) -> None:
    """Raise a `ValueError` unless this names a built-in explainer or a researcher's function."""
    if explainer not in EXPLAINER_NAMES and not names_a_function(explainer):
        choices = [*EXPLAINER_NAMES, "module:function"]
        raise ValueError(f"unknown explainer {explainer!r}. {suggest(explainer, choices)}")


def check_hidden_prediction(task: str, explainer: str) -> None:
    """Raise a `ValueError` if workers would be asked about a model of which they see nothing."""
    if task == "rate":
        raise ValueError(
            'the first look of a rate task shows only predictions. Remove "prediction" from hide.'
        )
    if task != "clean" and explainer == NO_EXPLAINER:
        raise ValueError(
            "without explanations or predictions, workers see nothing of the model. Remove "
            '"prediction" from hide.'
        )


def check_unexplained(pick: str, *, supporting_only: bool) -> None:
    """Raise a `ValueError` if an arm without explanations has a key that would need them."""
    if pick in _WEIGHING_PICKS:
        raise ValueError(
            f'pick = "{pick}" chooses documents by their explanations, and explainer = "none" has '
            'none. Use "random" or "mistakes".'
        )
    if supporting_only:
        raise ValueError(
            'supporting_only needs explanations, and explainer = "none" has none. Remove it.'
        )

"""What can be told of a cleaned model without labels, as plain values that can be stored."""

from dataclasses import dataclass

from crowdclean.explainers.explanation import Explanation

# What is planted in a document.
VETOED = "vetoed"
CONTROL = "control"

# What the examined model is called beside the models that it is set against.
CLEANED = "cleaned"


@dataclass(frozen=True)
class PlantedEffect:
    """How far one model's answers move when features are planted in some documents.

    Attributes:
        model: "uncleaned", a baseline's name, or `CLEANED`.
        planted: `VETOED` or `CONTROL`.
        n_documents: The number of documents.
        shift: The mean size of the change in the probability of the model's first answer.
        flipped: The share of the documents that get another class.
    """

    model: str
    planted: str
    n_documents: int
    shift: float
    flipped: float


@dataclass(frozen=True)
class ExplainedChange:
    """An unlabelled document whose class changed, as the earlier and the cleaned model see it."""

    before: Explanation
    after: Explanation


@dataclass(frozen=True)
class Examination:
    """The evidence on one cleaned model that needs the trained models.

    Attributes:
        planted: The effects of planting. There are none if nothing could be planted, and none of
            `CONTROL` if no feature was left for that.
        changes: A few changed documents, drawn by lot.
    """

    planted: tuple[PlantedEffect, ...] = ()
    changes: tuple[ExplainedChange, ...] = ()

    def group_planted(self) -> dict[str, dict[str, PlantedEffect]]:
        """Return the effects of planting by model, and then by what was planted."""
        by_model: dict[str, dict[str, PlantedEffect]] = {}
        for effect in self.planted:
            by_model.setdefault(effect.model, {})[effect.planted] = effect
        return by_model

"""What analysts see of a model. It is stored with the model, because no request may train."""

from dataclasses import dataclass

from crowdclean.explainers.explanation import Explanation
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.rounds.examination import Examination


@dataclass(frozen=True)
class ChangedDocument:
    """A held-out document on which a model differs from the model of round 0.

    Attributes:
        fixed: True if the model is right where round 0 was wrong, and False for the reverse.
        truth: The document's true class.
        explanation: Why the model predicts what it does.
    """

    fixed: bool
    truth: str
    explanation: Explanation


@dataclass(frozen=True)
class ModelSummary:
    """What a model leans on, and some of the predictions that cleaning changed.

    Attributes:
        top_features: The importance of the features that it leans on most, strongest first.
        inferred: The weights of the unjudged features that `focus` finds most relevant.
        examples: A few fixed documents, and then a few broken ones.
        vocabulary: All the features that a team can mark. Only its uncleaned model has them.
        ranking: The lines of a team's word list. Only its models have them.
        examination: The evidence without labels, for the models that `run.py` examines.
    """

    top_features: dict[str, float]
    inferred: dict[str, float]
    examples: tuple[ChangedDocument, ...]
    vocabulary: tuple[str, ...] = ()
    ranking: tuple[RankedFeature, ...] = ()
    examination: Examination | None = None

"""Training a classifier on the features that a crowd has left standing."""

from pathlib import Path

from crowdclean.learning.bag import BagLearner
from crowdclean.learning.columns import ColumnLearner
from crowdclean.learning.estimators import build_estimator, takes_text
from crowdclean.learning.learner import Classifier, Learner
from crowdclean.learning.pipeline import PipelineLearner
from crowdclean.records import Split
from crowdclean.settings import Settings

__all__ = ["Classifier", "Learner", "make_learner"]


def make_learner(settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]) -> Learner:
    """The learner for this kind of data and model. It reads each document once."""
    if settings.data.table:
        return ColumnLearner(settings, folder, train, held_out)
    if takes_text(build_estimator(settings, folder)):
        return PipelineLearner(settings, folder, train, held_out)
    return BagLearner(settings, folder, train, held_out)

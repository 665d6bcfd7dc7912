"""Training a classifier on the features that a crowd has left standing."""

from pathlib import Path

from crowdclean.core.documents import Split
from crowdclean.modalities.learner import Learner
from crowdclean.modalities.table.learner import TableLearner
from crowdclean.modalities.text.bag_learner import BagLearner
from crowdclean.modalities.text.pipeline_learner import PipelineLearner
from crowdclean.models.estimators import build_estimator, takes_text
from crowdclean.settings import Settings


def make_learner(
    settings: Settings, folder: Path, train: Split, held_out: dict[str, Split]
) -> Learner:
    """The learner for this kind of data and model. It reads each document once."""
    if settings.data.table:
        return TableLearner(settings, folder, train, held_out)
    if takes_text(build_estimator(settings, folder)):
        return PipelineLearner(settings, folder, train, held_out)
    return BagLearner(settings, folder, train, held_out)

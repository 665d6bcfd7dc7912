"""What any of a study's models says about its unlabelled documents."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeAlias

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import UNLABELLED, Document
from crowdclean.core.errors import NotFoundError
from crowdclean.core.values import ORIGINAL, UNCLEANED, Array
from crowdclean.modalities.learner import TrainedModel
from crowdclean.rounds.examination import Examination
from crowdclean.settings.arm_models import name_resets, split_by_model

# From an arm's name to its consensus, which is not stored and has to be trained.
TrainConsensus: TypeAlias = Callable[[str], TrainedModel]


class Examined(NamedTuple):
    """The name of a model, and the examination that was stored with it."""

    model: str
    examination: Examination


def find_examined(snapshot: Snapshot, arm: str) -> Examined | None:
    """Return the latest model on an arm's first path, if it was examined when it was trained."""
    model = min(snapshot.list_last_models(arm), key=lambda last: last.steps, default=None)
    summary = snapshot.read_summaries([model.id]).get(model.id) if model else None
    if model is None or summary is None or summary.examination is None:
        return None
    return Examined(model.name, summary.examination)


def list_unlabelled_ids(snapshot: Snapshot) -> list[str]:
    """Return the ids of the unlabelled documents, in the order of any model's probabilities."""
    with snapshot.study.read() as transaction:
        return list(transaction.documents.read_labels(UNLABELLED))


def read_unlabelled(snapshot: Snapshot, ids: Iterable[str]) -> dict[str, Document]:
    """Return some of the unlabelled documents, by id."""
    with snapshot.study.read() as transaction:
        return transaction.documents.read_documents(UNLABELLED, ids)


def name_before(snapshot: Snapshot, arm: str) -> str | None:
    """Return the model that an arm's are set against: the original, or else its round 0.

    There is none until that model has been scored.
    """
    if snapshot.settings.recorded.original:
        is_scored = any(model.baseline == ORIGINAL for model in snapshot.scored_baselines)
        return ORIGINAL if is_scored else None
    uncleaned = snapshot.find_uncleaned(arm)
    if uncleaned is None:
        return None
    return UNCLEANED if len(split_by_model(snapshot.settings)) == 1 else uncleaned.name


def predict_unlabelled(snapshot: Snapshot, name: str, train: TrainConsensus | None = None) -> Array:
    """Return a model's probabilities on the unlabelled documents, as documents by classes.

    The predicted class is the likeliest one. Only a consensus is trained; the rest is stored.

    Args:
        snapshot: The study's results.
        name: "uncleaned", or the name of a model, a gold standard, a baseline or an arm. An arm
            stands for its consensus.
        train: How to train a consensus. Without it, an arm's name is refused.

    Raises:
        NotFoundError: The study has no unlabelled documents, or no scored model of this name.
    """
    settings = snapshot.settings
    if not settings.data.unlabelled:
        raise NotFoundError(
            f"{snapshot.study.name} has no unlabelled documents. Name a file as unlabelled under "
            "[data] of a new study, or add one with `crowdclean replay --unlabelled FILE`."
        )
    if train and name in (arm.name for arm in settings.arm):
        return train(name).predict(UNLABELLED)
    resets = name_resets(settings)
    if name in resets and (uncleaned := snapshot.find_uncleaned(resets[name])):
        return snapshot.reset_threshold(uncleaned.id, UNLABELLED).probabilities
    for baseline in snapshot.scored_baselines:
        if baseline.baseline == name:
            return snapshot.read_model_probabilities(baseline.id, UNLABELLED)
    return snapshot.read_model_probabilities(snapshot.find_model(name).id, UNLABELLED)

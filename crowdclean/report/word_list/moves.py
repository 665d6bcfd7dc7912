"""What a team's latest step did to the model: to its ranking, its predictions and its scores."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from crowdclean.analysis.baselines import score_baselines
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.values import Array
from crowdclean.core.votes import Mark
from crowdclean.explainers.ranked_feature import RankedFeature
from crowdclean.rounds.summary import ModelSummary
from crowdclean.runner.chain import Chain, Step
from crowdclean.runner.marking import read_vocabulary
from crowdclean.storage import StoredStudy

N_TOP = 50  # The lines that the list shows at first.
_FEWEST_TOP = 3
_METRIC = "accuracy"


class Shift(NamedTuple):
    """How the head of the ranking changed at the latest trained step.

    Attributes:
        n_top: The number of places that count as its head.
        risen: The features that came into it, strongest first.
        fallen: Those that left it without being crossed out, in their former order.
    """

    n_top: int
    risen: list[str]
    fallen: list[str]


@dataclass(frozen=True)
class Moves:
    """The latest trained step against the trained step before it.

    Attributes:
        step: The former.
        before: The latter.
        shift: What became of the ranking.
        n_documents: The number of in-domain test documents.
        n_changed: How many of their predictions differ between the two steps.
        n_changed_in_all: How many differ from those of the uncleaned model.
    """

    step: Step
    before: Step
    shift: Shift
    n_documents: int
    n_changed: int
    n_changed_in_all: int


def read_summary(study: StoredStudy, step: Step) -> ModelSummary:
    """Return the summary of a trained step's model."""
    assert step.model.training_id
    return _read_summary(study, step.model.id, step.model.training_id)


def read_ranking(study: StoredStudy, step: Step) -> dict[str, RankedFeature]:
    """Return what a trained step's model leans on, by feature and strongest first."""
    return {line.feature: line for line in read_summary(study, step).ranking}


def find_shift(study: StoredStudy, chain: Chain) -> Shift:
    """Return what rose and fell. With few features, the head is a third of them."""
    n_top = min(N_TOP, max(_FEWEST_TOP, len(read_vocabulary(study)) // 3))
    trained = _list_trained(chain)
    if len(trained) < 2:
        return Shift(n_top, [], [])
    before = list(read_ranking(study, trained[-2]))[:n_top]
    after = list(read_ranking(study, trained[-1]))[:n_top]
    risen = [feature for feature in after if feature not in before]
    gone = [feature for feature in before if feature not in after]
    fallen = [feature for feature in gone if chain.marks.get(feature) is not Mark.VETO]
    return Shift(n_top, risen, fallen)


def describe_moves(study: StoredStudy, chain: Chain) -> Moves | None:
    """Return what the latest trained step changed, or None if no step is trained."""
    trained = _list_trained(chain)
    if len(trained) < 2:
        return None
    first, before, after = (_predict(study, trained[place]) for place in (0, -2, -1))
    return Moves(
        step=trained[-1],
        before=trained[-2],
        shift=find_shift(study, chain),
        n_documents=len(after),
        n_changed=int((after != before).sum()),
        n_changed_in_all=int((after != first).sum()),
    )


def compare_scores(snapshot: Snapshot, chain: Chain) -> dict[str, dict[str, float]]:
    """Return the accuracy on each split of the latest models and of the baselines, by name."""
    scores: dict[str, dict[str, float]] = {}
    trained = _list_trained(chain)
    for step in [*reversed(trained[1:][-2:]), *trained[:1]]:
        name = f"step {step.number}" if step.number else "uncleaned"
        scores[name] = {split: found[_METRIC] for split, found in step.scores.items()}
    for split in snapshot.settings.splits:
        for name, by_document in score_baselines(snapshot, split, _METRIC).items():
            scores.setdefault(name, {})[split] = float(by_document.mean())
    return scores


def read_probabilities(study: StoredStudy, step: Step, split: str) -> Array:
    """Return what a trained step's model gives on a split: documents by classes."""
    assert step.model.training_id
    ids = {step.model.id: step.model.training_id}
    with study.read() as transaction:
        found = transaction.models.trainings.read_probabilities(ids, split, len(study.classes))
    return found[step.model.id]


def _list_trained(chain: Chain) -> list[Step]:
    return [step for step in chain.in_use if step.scores]


def _predict(study: StoredStudy, step: Step) -> Array:
    predicted: Array = read_probabilities(study, step, TEST).argmax(axis=1)
    return predicted


@lru_cache(maxsize=8)
def _read_summary(study: StoredStudy, model_id: int, training_id: int) -> ModelSummary:
    with study.read() as transaction:
        return transaction.models.trainings.read_summaries({model_id: training_id})[model_id]

"""The section on evidence without labels, for the report and the dashboard."""

from dataclasses import dataclass

from crowdclean.analysis.changes import Changes
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import (
    TrainConsensus,
    find_examined,
    name_before,
    predict_unlabelled,
    read_unlabelled,
)
from crowdclean.explainers.display import ShownExplanation, show_explanation
from crowdclean.rounds.examination import Examination, PlantedEffect
from crowdclean.settings import Wording


@dataclass(frozen=True)
class ShownChange:
    """A changed document, as the earlier and the cleaned model explain it."""

    document_id: str
    before: ShownExplanation
    after: ShownExplanation


@dataclass(frozen=True)
class ArmEvidence:
    """What is known without labels of one of an arm's cleaned models.

    Attributes:
        arm: The arm.
        model: The model's name, or the arm's for its consensus.
        before: The name of the model that its answers are set against, once that is scored.
        changes: The two models' answers, if the study has unlabelled documents.
        examples: A few of the changed documents.
        planted: The effects of planting, by model and then by what was planted.
    """

    arm: str
    model: str
    before: str | None
    changes: Changes | None
    examples: list[ShownChange]
    planted: dict[str, dict[str, PlantedEffect]]


def describe_stored_evidence(snapshot: Snapshot) -> list[ArmEvidence]:
    """Return the evidence that was stored with each arm's models, and train nothing."""
    found = []
    for arm in snapshot.settings.arm:
        if examined := find_examined(snapshot, arm.name):
            found.append(describe_arm(snapshot, arm.name, *examined))
    return found


def describe_arm(
    snapshot: Snapshot,
    arm: str,
    model: str,
    examination: Examination,
    train: TrainConsensus | None = None,
) -> ArmEvidence:
    """Return what the section shows of a model. `train` is as for `predict_unlabelled`."""
    before = name_before(snapshot, arm)
    changes = None
    if snapshot.settings.data.unlabelled and before:
        after = predict_unlabelled(snapshot, model, train)
        changes = Changes(snapshot.classes, predict_unlabelled(snapshot, before), after)

    examples = _show_changes(snapshot, examination)
    return ArmEvidence(arm, model, before, changes, examples, examination.group_planted())


def _show_changes(snapshot: Snapshot, examination: Examination) -> list[ShownChange]:
    ids = [change.after.document_id for change in examination.changes]
    documents = read_unlabelled(snapshot, ids)
    shown = []
    for name, change in zip(ids, examination.changes, strict=True):
        setting = (documents[name], snapshot.modality, snapshot.classes, Wording())
        before = show_explanation(change.before, *setting)
        shown.append(ShownChange(name, before, show_explanation(change.after, *setting)))
    return shown

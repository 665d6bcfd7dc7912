"""What a team is told of its model in the real world: counts and shares, never a document."""

from dataclasses import dataclass

from crowdclean.analysis.changes import Changes
from crowdclean.analysis.labelling.pages import look
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import name_before, predict_unlabelled
from crowdclean.core.documents import UNLABELLED
from crowdclean.report.word_list.moves import read_probabilities, read_summary
from crowdclean.rounds.examination import PlantedEffect
from crowdclean.runner.chain import Chain
from crowdclean.runner.labelling import LabellingStatus


@dataclass(frozen=True)
class RealWorld:
    """The evidence on the latest trained step. Any part may be lacking.

    Attributes:
        before: The name of the model that it is set against.
        changes: The two models' answers to the unlabelled documents.
        planted: The effects of planting, by the model's name and then by what was planted.
        labelling: How the latest labelling stands.
    """

    before: str | None
    changes: Changes | None
    planted: dict[str, dict[str, PlantedEffect]]
    labelling: LabellingStatus | None

    @property
    def is_being_labelled(self) -> bool:
        """Whether a labelling has begun and is not finished."""
        return self.labelling is not None and not self.labelling.is_finished


def describe_real_world(snapshot: Snapshot, chain: Chain) -> RealWorld:
    """Return the stored evidence on a team's latest trained step."""
    study = snapshot.study
    step = chain.latest_trained
    if step is None or step.number == 0:
        return RealWorld(None, None, {}, None)

    examination = read_summary(study, step).examination
    planted = examination.group_planted() if examination else {}
    before = name_before(snapshot, step.model.arm)
    if not study.settings.data.unlabelled or before is None:
        return RealWorld(before, None, planted, None)

    after = read_probabilities(study, step, UNLABELLED)
    changes = Changes(study.classes, predict_unlabelled(snapshot, before), after)
    return RealWorld(before, changes, planted, look(study.store, study.name))

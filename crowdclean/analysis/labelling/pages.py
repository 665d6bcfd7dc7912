"""What a page needs to start a labelling with a button, and to show how it stands."""

from crowdclean.analysis.labelling.outcomes import Outcome, find_outcome, read_outcomes
from crowdclean.analysis.labelling.sentences import describe_outcome
from crowdclean.analysis.labelling.starting import Request, start_labelling
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.runner.labelling import LabellingStatus, ResultPlace, make_label_path
from crowdclean.settings.labelling import PEOPLE
from crowdclean.storage import Store


def start(store: Store, name: str) -> LabellingStatus:
    """Start or find the labelling of a study's cleaned model, with every default.

    Raises:
        CrowdcleanError: The study has no unlabelled documents, or no cleaned model.
    """
    snapshot = Snapshot(store.get_study(name))
    follow_up = start_labelling(snapshot, Request())
    return describe_status(snapshot, find_outcome(snapshot, follow_up.name))


def look(store: Store, name: str) -> LabellingStatus | None:
    """Return people's latest labelling of the models as they are, or else of earlier ones."""
    snapshot = Snapshot(store.get_study(name))
    outcomes = [outcome for outcome in read_outcomes(snapshot) if not outcome.is_void]
    by_people = [outcome for outcome in outcomes if outcome.labellers == PEOPLE]
    current = [outcome for outcome in by_people if outcome.is_current]
    if not by_people:
        return None
    return describe_status(snapshot, (current or by_people)[-1])


def describe_status(snapshot: Snapshot, outcome: Outcome) -> LabellingStatus:
    """Return how a labelling stands."""
    return LabellingStatus(
        path=make_label_path(outcome.follow_up.study, ResultPlace.LIST),
        n_labelled=outcome.n_labelled,
        n_drawn=len(outcome.design.sample),
        is_finished=outcome.is_finished,
        is_current=outcome.is_current,
        sentences=describe_outcome(snapshot, outcome),
    )

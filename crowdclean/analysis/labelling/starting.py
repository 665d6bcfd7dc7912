"""Freezing two models and a sample, or finding the labelling that has done so already."""

from dataclasses import dataclass

from crowdclean.analysis.labelling.compared import (
    hash_values,
    identify_model,
    list_answers,
    name_reset,
)
from crowdclean.analysis.labelling.outcomes import Outcome, read_outcomes
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import list_unlabelled_ids, name_before
from crowdclean.core.errors import StudyError
from crowdclean.runner.labelling import add_follow_up, name_follow_up
from crowdclean.settings import Simulate
from crowdclean.settings.labelling import PEOPLE, DrawnDocument, Labelling
from crowdclean.storage import StoredStudy
from crowdclean.tasks.label.drawing import draw_differing

N_DOCUMENTS = 50
_MOST_DOCUMENTS = 5000  # The most in a first sample.


@dataclass(frozen=True)
class Request:
    """What a researcher asks to have labelled. Whatever is None takes its default.

    Attributes:
        model: The new model. The default is the first arm's consensus.
        against: The old model. The default is the fitted one, or else the uncleaned.
        n_documents: The size of the first sample.
        n_workers: The number of people who label each document.
        more: Whether to double the sample of a finished labelling.
        labellers: Who labels, as `Labelling.labellers` has it.
        crowd: How the labellers behave, unless they are people.
    """

    model: str | None = None
    against: str | None = None
    n_documents: int | None = None
    n_workers: int | None = None
    more: bool = False
    labellers: str = PEOPLE
    crowd: Simulate | None = None


def start_labelling(snapshot: Snapshot, request: Request) -> StoredStudy:
    """Return the labelling that compares these models. It is stored if there is none yet.

    The lots derive from the two models' answers. So asking again cannot give another sample, and a
    model that was cleaned after some labels were seen gets a sample that owes nothing to them.

    Raises:
        CrowdcleanError: The study lacks a model or unlabelled documents, or the request would
            change a sample that has been drawn.
    """
    new_name, old_name = _name_pair(snapshot, request)
    new = list_answers(snapshot, new_name)
    old = list_answers(snapshot, old_name)
    reset = list_answers(snapshot, name_reset(snapshot, new_name))
    pair = (identify_model(snapshot, new_name), identify_model(snapshot, old_name))
    answers_hash = hash_values([new, old])

    # The name is chosen first: whoever starts a labelling meanwhile takes it, and this one fails.
    name = name_follow_up(snapshot.study)
    earlier = [past for past in read_outcomes(snapshot) if past.labellers == request.labellers]
    last = _find_last(earlier, answers_hash)
    n_first, n_doublings, n_workers = _choose_sizes(request, last)
    if last and not request.more and (last.design.new, last.design.old) == pair:
        return last.follow_up.study

    ids = list_unlabelled_ids(snapshot)
    asked_in = _find_labelled(earlier, n_workers)
    seed = (snapshot.settings.seed, answers_hash, request.labellers)
    sample = []
    for row in draw_differing(new, old, n_first * 2**n_doublings, seed):
        answers = {"new": new[row], "old": old[row], "reset": reset[row]}
        sample.append(DrawnDocument(id=ids[row], asked_in=asked_in.get(ids[row], name), **answers))

    differing = _find_differing(new, old)
    reset_differing = _find_differing(new, reset)
    design = Labelling(
        study=snapshot.study.name,
        new=pair[0],
        old=pair[1],
        answers_hash=answers_hash,
        labellers=request.labellers,
        n_documents=len(ids),
        n_differing=len(differing),
        n_reset_differing=len(reset_differing),
        n_reset_covered=len(reset_differing & differing),
        n_first=n_first,
        n_doublings=n_doublings,
        sample=tuple(sample),
    )
    try:
        return add_follow_up(snapshot.study, name, design, n_workers=n_workers, crowd=request.crowd)
    except StudyError:
        return start_labelling(snapshot, request)


def require_unlabelled(snapshot: Snapshot) -> None:
    """Raise a `StudyError` if the study has no documents to label."""
    if not snapshot.settings.data.unlabelled:
        raise StudyError(
            f"{snapshot.study.name} has no unlabelled documents. Start a study that has some: "
            "name their file as unlabelled under [data], or with --unlabelled."
        )


def _name_pair(snapshot: Snapshot, request: Request) -> tuple[str, str]:
    require_unlabelled(snapshot)
    name = snapshot.study.name
    new = request.model or snapshot.settings.arm[0].name
    arm = snapshot.find_arm(new)
    old = request.against or name_before(snapshot, arm)
    if old is None or (new == arm and not snapshot.list_cleaned_models(arm)):
        raise StudyError(
            f"{name} has no cleaned model yet. Label once it has one, or name another with --model."
        )
    if new == old:
        raise StudyError(f"Both models are {new!r}. Name another with --model or --against.")
    return new, old


def _find_last(earlier: list[Outcome], answers_hash: str) -> Outcome | None:
    for outcome in reversed(earlier):
        if outcome.design.answers_hash == answers_hash and not outcome.is_void:
            return outcome
    return None


def _choose_sizes(request: Request, last: Outcome | None) -> tuple[int, int, int]:
    """Return the first sample's size, its doublings, and the people for each document."""
    if last is None:
        if request.more:
            raise StudyError("These two models have no labels yet. Leave out --more.")
        n_first = N_DOCUMENTS if request.n_documents is None else request.n_documents
        if not 1 <= n_first <= _MOST_DOCUMENTS:
            raise StudyError(f"The sample must have 1 to {_MOST_DOCUMENTS:,} documents.")
        return n_first, 0, request.n_workers or 1

    design = last.design
    name = last.follow_up.study.name
    n_workers = last.follow_up.n_workers
    is_same_size = request.n_documents in (None, design.n_first, len(design.sample))
    if not is_same_size or request.n_workers not in (None, n_workers):
        raise StudyError(
            f"These two models have their sample in {name}, which began with --documents "
            f"{design.n_first} --workers {n_workers}. Choosing again would bias the result. "
            "Leave those options out. Once the labels are in, --more doubles the sample."
        )
    if not request.more:
        return design.n_first, design.n_doublings, n_workers
    if not last.is_finished:
        raise StudyError(f"{name} is not finished. Leave out --more to go on with it.")
    if last.n_labelled == design.n_differing:
        raise StudyError("Every document on which these two models differ is labelled already.")
    return design.n_first, design.n_doublings + 1, n_workers


def _find_labelled(earlier: list[Outcome], n_workers: int) -> dict[str, str]:
    """Return, for each document that enough people have labelled, the labelling that holds it."""
    asked_in: dict[str, str] = {}
    for outcome in earlier:
        follow_up = outcome.follow_up
        if follow_up.n_workers >= n_workers:
            asked_in = dict.fromkeys(follow_up.labels, follow_up.study.name) | asked_in
    return asked_in


def _find_differing(first: list[str], second: list[str]) -> set[int]:
    return {row for row in range(len(first)) if first[row] != second[row]}

"""Storing a labelling as a follow-up study, and reading its answers.

It has the workers, tasks and slots of any study, but no model: each child of its root is one page
of documents.
"""

import math
import secrets
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from crowdclean.core.documents import UNLABELLED, Dataset, Split
from crowdclean.core.names import find_free_name
from crowdclean.core.states import ModelState, StudyState, TaskState
from crowdclean.rounds.job import JobResult
from crowdclean.settings import Settings, Simulate
from crowdclean.settings.freezing import fix_defaults
from crowdclean.settings.labelling import Labelling
from crowdclean.storage import StoredStudy, Transaction
from crowdclean.tasks.label.content import LabelContent, decide_label

TEAM = "team"  # The parameter that marks the team's own link. Its value is a `ResultPlace`.

_ARM = "labels"
_PAGE_SIZE = 5
_MINUTES_A_PAGE = 1.5
_LONGEST_STEM = 45  # A study's name has at most 60 characters.


class ResultPlace(StrEnum):
    """Where a team that labels for itself reads the result."""

    LIST = "list"
    COMMAND = "command"


class LabelVote(NamedTuple):
    """One worker's answer for one document, and whether it counts."""

    worker: str
    document: str
    answer: str
    used: bool


@dataclass(frozen=True)
class FollowUp:
    """A labelling at one moment.

    Attributes:
        study: The follow-up study.
        design: What it froze when it started.
        is_closed: Whether the researcher has ended it.
        votes: All the answers that its own workers have sent.
        labels: The label of each document of its own pages that has all its answers, by id.
    """

    study: StoredStudy
    design: Labelling
    is_closed: bool
    votes: list[LabelVote]
    labels: dict[str, str]

    @property
    def n_workers(self) -> int:
        """The number of people who label each document."""
        return self.study.settings.arm[0].workers


@dataclass(frozen=True)
class LabellingStatus:
    """How a labelling stands, for a page.

    Attributes:
        path: The team's link from its list, without the server's address.
        n_labelled: The number of drawn documents that have a label.
        n_drawn: The size of the sample.
        is_finished: Whether there is a result.
        is_current: Whether the two models are still as they were when it started.
        sentences: Its progress, or its result.
    """

    path: str
    n_labelled: int
    n_drawn: int
    is_finished: bool
    is_current: bool
    sentences: list[str]


def make_label_path(labelling: StoredStudy, team: ResultPlace | None = None) -> str:
    """Return the participants' link or the team's, without the server's address. It has the key."""
    recruitment = labelling.settings.recruitment
    path = f"/join/{quote(labelling.name)}?{recruitment.study_parameter}={recruitment.study_id}"
    return f"{path}&{TEAM}={team}" if team else path


def read_follow_ups(study: StoredStudy) -> list[FollowUp]:
    """Return the labellings of a study's models, oldest first."""
    follow_ups = []
    for name in study.store.list_names():
        if not name.startswith(_make_stem(study)):
            continue
        other = study.store.get_study(name)
        design = other.settings.recorded.labelling
        if design and design.study == study.name:
            follow_ups.append(_read_follow_up(other, design))
    return follow_ups


def _read_follow_up(study: StoredStudy, design: Labelling) -> FollowUp:
    with study.read() as transaction:
        states = {task.id: task.state for task in transaction.tasks.find()}
        submissions = transaction.tasks.read_submissions()

    votes = []
    used_answers = defaultdict(list)
    for submission in submissions:
        is_used = states[submission.task_id] is TaskState.ACCEPTED
        for answer in submission.answers:
            votes.append(LabelVote(submission.worker, answer.item, str(answer.value), is_used))
            if is_used:
                used_answers[answer.item].append(str(answer.value))

    labels = {}
    for document_id, answers in used_answers.items():
        if len(answers) == study.settings.arm[0].workers:
            labels[document_id] = decide_label(answers)
    return FollowUp(study, design, transaction.state is StudyState.CLOSED, votes, labels)


def name_follow_up(study: StoredStudy) -> str:
    """Return the first free name among `NAME-labels`, `NAME-labels-2` and so on."""
    return find_free_name(_make_stem(study), study.store.list_names())


def _make_stem(study: StoredStudy) -> str:
    """With a dot, the name would pass for one of the study's simulations."""
    return f"{study.name.replace('.', '-')[:_LONGEST_STEM]}-labels"


def add_follow_up(
    study: StoredStudy, name: str, design: Labelling, *, n_workers: int, crowd: Simulate | None
) -> StoredStudy:
    """Store a labelling with its pages open, and return it. Only the documents to ask are copied.

    Args:
        study: The study whose models are compared.
        name: The labelling's name, from `name_follow_up`.
        design: The two models and the sample.
        n_workers: The number of people who label each document.
        crowd: How the labellers behave, unless they are people.

    Raises:
        StudyError: The name has been taken meanwhile.
    """
    ids = tuple(drawn.id for drawn in design.sample if drawn.asked_in == name)
    with study.read() as transaction:
        by_id = transaction.documents.read_documents(UNLABELLED, ids)
    asked = Split(ids, tuple(by_id[document_id] for document_id in ids), ("",) * len(ids))
    dataset = Dataset(Split((), (), ()), {}, unlabelled=asked, definitions=study.definitions)

    pages = []
    for start in range(0, max(len(ids), 1), _PAGE_SIZE):
        pages.append(LabelContent.of_documents(ids[start : start + _PAGE_SIZE], study.classes))
    settings = _make_settings(study, name, len(pages), n_workers, crowd).record(labelling=design)

    with study.store.add_study(
        name, settings, dataset, folder=study.folder, hashes={}, simulated=crowd is not None
    ) as transaction:
        transaction.update_study(classes=study.classes)
        _open_pages(transaction, pages, n_workers)
    return study.store.get_study(name)


def _open_pages(transaction: Transaction, pages: list[LabelContent], n_workers: int) -> None:
    models = transaction.models
    models.add_root(_ARM)
    root = models.get_in_arm(models.find()[0].id)
    models.save_result(root.id, JobResult())
    for number, page in enumerate(pages, 1):
        page_id = models.add_child(root, number, ModelState.COLLECTING, page)
        if page.ids:
            transaction.slots.add(page_id, n_workers)
        else:  # There was nothing left to ask.
            models.save_result(page_id, JobResult())


def _make_settings(
    study: StoredStudy, name: str, n_pages: int, n_workers: int, crowd: Simulate | None
) -> Settings:
    """Keep the study's data keys, question and wording, but none of its recruiting or spending."""
    followed = study.settings.for_arm(study.settings.arm[0].name)
    arm = {"name": _ARM, "task": "label", "branches": [n_pages], "workers": n_workers}
    recruitment = {
        # The documents are from the real world, so a link that can be guessed must not open.
        "study_parameter": "key",
        "study_id": secrets.token_hex(12),
        "minutes": math.ceil(n_pages * _MINUTES_A_PAGE),
        "public_url": followed.recruitment.public_url,
    }
    values = {
        "name": name,
        "seed": followed.seed,
        "question": followed.question,
        "data": followed.data.model_dump(),
        "arm": [arm | {"documents": _PAGE_SIZE}],
        "crowd": {"tasks": n_pages},
        "recruitment": recruitment,
        "simulate": crowd or Simulate(),
    }
    wording = study.settings.wording.model_copy(update={"common_instructions": ""})
    return fix_defaults(Settings.model_validate(values)).model_copy(update={"wording": wording})

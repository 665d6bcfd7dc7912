"""What a kind of task must say about itself.

The web server uses task kinds too, and starts faster without scikit-learn and pandas. So a kind
imports the modules that train or tabulate only in the methods that need them.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeAlias, TypeVar

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.values import UNCLEANED
from crowdclean.core.votes import Decisions, Vote
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.tasks.content import ContentRequest, TaskContent
from crowdclean.tasks.evidence import Claims, Evidence, Findings, Sample
from crowdclean.tasks.simulated_worker import SimulatedWorker

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.modalities.learner import TrainedModel

ContentT = TypeVar("ContentT", bound=TaskContent)

# A page's form as a browser sends it: the values of each field.
Form: TypeAlias = Mapping[str, Sequence[str]]

# The study's seed and the task's id. Whatever a page decides by lot derives from these.
TaskSeed: TypeAlias = tuple[int, int]

# Returns every feature that a task's documents have, listed or not. It reads the documents, so
# it is called only when needed.
FeatureFinder: TypeAlias = Callable[[], Collection[str]]

# The sections of a page, in order. Each lists positions in the content's explanations.
Layout: TypeAlias = tuple[tuple[int, ...], ...]


class Remark(NamedTuple):
    """What a researcher should know of an arm's model before the study starts."""

    text: str
    is_warning: bool = False


class TaskKind(ABC, Generic[ContentT]):
    """A kind of task: what is shown, how it is answered, and what comes of the answers.

    Its folder also holds its templates:

    - `task.html`, the worker's page;
    - `section.html`, with the macro `section` for one entry of the layout. Give its element
      `data-section="{{ page.number }}"`, and the page notes when it comes into view;
    - `example.html`, if the instructions end in a worked example;
    - `summary.html`, if the report has a table of its own;
    - `dictionary.md`, with a row for the export's dictionary about each such table.

    Attributes:
        name: Its key in `TASK_KINDS`, the name of its folder, and an arm's value for `task`.
        content_type: The class of what its workers are shown.
        form_fields: The fields of its page's form that hold the answers. A page with a question
            for each document may number them, as in "guess-1" and "guess-2".
        retrains: Whether the answers change the model. Only then can an arm have more than one
            round, and are there curves.
        needs_ood: Whether its result rests on an out-of-domain set.
        simulated_rule: How simulated workers answer, as a clause for the caveats, if they do not
            go by a list of relevant features.
        n_parts: The number of pages that a task has, each with its own form. A part is shown only
            once the answers to the one before are stored, and those can then never change.
        free_text: The questions that workers answer in their own words, which may hold personal
            data. The evidence for an export lacks their answers, unless they are asked for.
    """

    name: str
    content_type: type[ContentT]
    form_fields: tuple[str, ...]
    retrains: bool
    needs_ood = True
    simulated_rule = ""
    n_parts = 1
    free_text: tuple[str, ...] = ()

    def locate_template(self, file_name: str) -> str:
        """Return the name under which Jinja finds one of the kind's templates."""
        return f"tasks/{self.name}/{file_name}"

    def select_fields(self, form: Form) -> dict[str, list[str]]:
        """Return the fields of a form or a draft that hold this kind's answers."""
        selected = {}
        for name, values in form.items():
            if name.partition("-")[0] in self.form_fields:
                selected[name] = list(values)
        return selected

    @abstractmethod
    def check_settings(self, settings: Settings) -> None:
        """Raise a `SettingsError` if an arm does not suit this kind of task."""

    def assess_model(self, arm: Arm, train: Callable[[], TrainedModel]) -> list[Remark]:
        """Return what `check` says of the arm's uncleaned model, which `train` gives if called.

        Raises:
            SettingsError: The model does not suit this kind of task.
        """
        return []

    # What is shown

    @abstractmethod
    def prepare_contents(self, request: ContentRequest) -> list[ContentT]:
        """Return the content for each of a model's children."""

    @abstractmethod
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        """Return what workers read before the task."""

    def show_part(self, content: ContentT, part: int) -> ContentT:
        """Return the content of one part, from 1, without anything that must wait for a later one.

        A page is made from this alone, and the methods that lay out, read and simulate a form get
        it as their content.
        """
        return content

    def lay_out(self, content: ContentT, task_seed: TaskSeed) -> Layout:
        """Return the order in which one worker sees the content. By default it is as stored."""
        return tuple((position,) for position in range(len(content.explanations)))

    def name_explained(self, content: ContentT, position: int) -> str | None:
        """Return the model behind one of the explanations, unless it is the arm's own.

        With `show_part` and `lay_out`, this is all that `shown.csv` needs of a kind.
        """
        return None

    def list_shown_splits(self, arm: Arm) -> list[str]:
        """Return the splits from which an arm's pages can show documents."""
        return [arm.show]

    def can_add_features(self, content: ContentT) -> bool:
        """Return whether the page offers the features that the explanations do not list."""
        return False

    # How it is answered

    @abstractmethod
    def read_form(
        self,
        content: ContentT,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        """Return the answers to store for a form that a worker sent.

        Args:
            content: What the worker was shown.
            form: What they sent.
            task_seed: What the page's lots derive from.
            find_features: Gives the features that a worker may have added. By default, none.

        Raises:
            SubmissionError: The form does not fit the content.
        """

    def find_fault(self, answers: Sequence[Answer]) -> str | None:
        """Return why these answers cannot fill a slot, if so. They are stored and paid anyway."""
        return None

    @abstractmethod
    def simulate_form(
        self, content: ContentT, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        """Return the form as a simulated worker fills it in."""

    # What comes of the answers

    def list_votes(self, submission: Submission) -> list[Vote]:
        """Return those of the answers that can be read as marks, for `votes.csv`.

        Every answer is in `answers.csv` anyway, so by default there are none.
        """
        return []

    def recount_answers(self, content: ContentT, submission: Submission) -> str:
        """Return what the worker did, for the researcher's pages, if the answers are not marks.

        It goes on from the worker's name and has no full stop, as in "chose “uncleaned”".
        """
        return ""

    def list_reasons(self, content: ContentT) -> dict[str, list[str]]:
        """Return, for each feature that the explanations list, the models whose reason it is."""
        reasons = {}
        for explanation in content.explanations:
            for feature in explanation.weights:
                reasons[feature] = [UNCLEANED]
        return reasons

    def decide(
        self,
        arm: Arm,
        inherited: Decisions,
        submissions: Sequence[Submission],
        arm_submissions: Sequence[Submission],
        model_seed: tuple[str | int, ...],
    ) -> Decisions:
        """Return the decisions that a model is trained on. By default, answers change nothing.

        Args:
            arm: The model's arm.
            inherited: The decisions of its parent.
            submissions: The work of its own workers.
            arm_submissions: The work from which the workers' reliability is learnt.
            model_seed: The names from which a random stream for this model derives.
        """
        return inherited

    def tabulate(self, evidence: Evidence) -> dict[str, pd.DataFrame]:
        """Return the kind's own tables by name, for the export and for `summary.html`."""
        return {}

    @abstractmethod
    def conclude(self, evidence: Evidence) -> Claims:
        """Return the study's result in words."""

    def list_findings(self, evidence: Evidence) -> Findings:
        """Return what a sweep keeps of a finished run. By default that is about accuracy."""
        curves = evidence.curves
        measures = curves[["arm", "round"]].assign(accuracy=curves["mean"])
        comparisons = evidence.comparisons
        last_round = comparisons.groupby(["arm", "against", "kind"])["round"].transform("max")
        return Findings(measures, comparisons[comparisons["round"] == last_round])

    def take_sample(self, evidence: Evidence) -> Sample | None:
        """Return a finished run's results by worker, from which a plan finds the people needed.

        It is None if there is no test to plan for. A kind that retrains is planned by accuracy.
        """
        return None

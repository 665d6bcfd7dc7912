"""Label: people say what real-world documents are, without seeing what any model answers."""

from typing_extensions import override

from crowdclean.core.answers import Answer, Submission
from crowdclean.core.documents import UNLABELLED
from crowdclean.core.errors import SettingsError
from crowdclean.core.seeds import make_rng
from crowdclean.modalities.modality import ModalityWording
from crowdclean.settings import Arm, Settings
from crowdclean.tasks.choices import read_choice
from crowdclean.tasks.content import ContentRequest
from crowdclean.tasks.evidence import Claims, Evidence
from crowdclean.tasks.kind import FeatureFinder, Form, Layout, TaskKind, TaskSeed
from crowdclean.tasks.label.content import CANNOT_TELL, LABEL, LabelContent
from crowdclean.tasks.simulated_worker import SimulatedWorker


class LabelTask(TaskKind[LabelContent]):
    """The task of a labelling, which is a follow-up study that scores two of another's models.

    The field "label-1" holds the answer for the first document on the page, as a position in the
    content's options.
    """

    name = "label"
    content_type = LabelContent
    form_fields = (LABEL,)
    retrains = False
    needs_ood = False
    simulated_rule = "they give each document the label that a file has for it"

    @override
    def check_settings(self, settings: Settings) -> None:
        raise SettingsError(
            "a label task follows another study, and has no study file of its own. Give that "
            "study unlabelled documents under [data], and run: crowdclean label NAME"
        )

    @override
    def prepare_contents(self, request: ContentRequest) -> list[LabelContent]:
        """A labelling has no model to train. Its pages are stored when it starts."""
        return []

    @override
    def choose_instructions(self, settings: Settings, modality_wording: ModalityWording) -> str:
        return settings.wording.label_instructions

    @override
    def lay_out(self, content: LabelContent, task_seed: TaskSeed) -> Layout:
        return tuple((position,) for position in _shuffle(content, task_seed))

    @override
    def list_shown_splits(self, arm: Arm) -> list[str]:
        return [UNLABELLED]

    @override
    def read_form(
        self,
        content: LabelContent,
        form: Form,
        task_seed: TaskSeed,
        find_features: FeatureFinder = frozenset,
    ) -> list[Answer]:
        answers = []
        for number, position in enumerate(_shuffle(content, task_seed), 1):
            field = f"{LABEL}-{number}"
            chosen = read_choice(form, field, content.options, about=f"document {number}")
            answers.append(Answer(LABEL, content.ids[position], chosen))
        return answers

    @override
    def simulate_form(
        self, content: LabelContent, worker: SimulatedWorker, task_seed: TaskSeed
    ) -> Form:
        form = {}
        for number, position in enumerate(_shuffle(content, task_seed), 1):
            label = worker.label(content.ids[position], content.classes)
            form[f"{LABEL}-{number}"] = [str(content.options.index(label))]
        return form

    @override
    def recount_answers(self, content: LabelContent, submission: Submission) -> str:
        labels = {answer.item: answer.value for answer in submission.answers}
        answers = []
        for document_id in content.ids:
            label = labels[document_id]
            answer = "can’t tell" if label == CANNOT_TELL else f"“{label}”"
            answers.append(f"{answer} for {document_id}")
        return f"answered {', '.join(answers)}"

    @override
    def conclude(self, evidence: Evidence) -> Claims:
        labelling = evidence.settings.recorded.labelling
        assert labelling
        return Claims(
            f"this study collects labels for “{labelling.study}”. The result is on that study's "
            "pages, once every label is in.",
            details=[],
        )


def _shuffle(content: LabelContent, task_seed: TaskSeed) -> list[int]:
    """Return the positions of the documents in the order in which one worker sees them."""
    order: list[int] = make_rng(*task_seed, "order").permutation(len(content.ids)).tolist()
    return order

"""Having a labelling done by simulated labellers or by model workers."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from crowdclean.analysis.labelling.compared import hash_values
from crowdclean.analysis.labelling.starting import Request, require_unlabelled, start_labelling
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import identify
from crowdclean.core.errors import DataError, SettingsError
from crowdclean.modalities import get_modality
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.start import restore_study
from crowdclean.runner.trainer import Trainer
from crowdclean.settings import Simulate
from crowdclean.simulation.run import fill_free_slots
from crowdclean.simulation.steps import ArmCrowd, Clock
from crowdclean.storage import StoredStudy
from crowdclean.study.additions import read_labelled


def simulate_labelling(
    snapshot: Snapshot, request: Request, file: Path, error: float
) -> StoredStudy:
    """Run a labelling to its end with simulated labellers, and return it.

    Args:
        snapshot: The study whose models are compared.
        request: What to label.
        file: The unlabelled documents with their true classes, in any order.
        error: The chance that a labeller chooses another class, each with the same chance.
    """
    require_unlabelled(snapshot)
    truth = _read_truth(snapshot.study, file)
    labellers = f"simulated, error {error}, labels {hash_values(truth)}"
    request = replace(request, labellers=labellers, crowd=Simulate(error=error))
    labelling = start_labelling(snapshot, request)
    crowd = ArmCrowd(labelling.settings, relevant=set(), truth=truth)
    fill_free_slots(labelling, {labelling.settings.arm[0].name: crowd}, Clock())
    Trainer(InlineExecutor()).drain(labelling)
    return labelling


def ask_model_workers(snapshot: Snapshot, request: Request) -> StoredStudy:
    """Run a labelling to its end with the study's chat model as the labellers, and return it.

    Raises:
        CrowdcleanError: The study names no chat model, or that cannot finish the labelling.
    """
    # These load the web app.
    from crowdclean.simulation.chat.client import ChatClient
    from crowdclean.simulation.chat.crowd import ChatCrowd

    chat = snapshot.settings.simulate.chat
    if chat is None:
        raise SettingsError(
            f"{snapshot.study.name} names no chat model. Add [simulate.chat] to its study file, "
            "and serve or simulate it again."
        )
    labellers = f"model workers, {chat.model}"
    request = replace(request, labellers=labellers, crowd=Simulate(chat=chat))
    with closing(ChatClient(chat)) as client:
        labelling = start_labelling(snapshot, request)
        crowd = ChatCrowd(labelling, client)
        try:
            crowd.fill_slots()
        finally:
            crowd.record_counts()
    Trainer(InlineExecutor()).drain(labelling)
    return labelling


def _read_truth(stored: StoredStudy, file: Path) -> dict[str, str]:
    """Return the true class of each unlabelled document, by its id. They are matched by content."""
    study = restore_study(stored)
    modality = get_modality(study.settings)
    labelled = read_labelled(file, study.dataset, study.settings)
    keys = [identify(modality.get_source(content)) for content in labelled.contents]
    label_by_key = dict(zip(keys, labelled.labels, strict=True))

    unlabelled = study.dataset.unlabelled
    assert unlabelled
    truth = {}
    for document_id, content in zip(unlabelled.ids, unlabelled.contents, strict=True):
        key = identify(modality.get_source(content))
        if key not in label_by_key:
            raise DataError(
                f"{file}: it lacks the unlabelled document {document_id!r}. "
                "Give a file with all of those documents and their true classes."
            )
        truth[document_id] = label_by_key[key]
    return truth

"""Which two models a labelling compares, and what they answer."""

import hashlib
import json
from dataclasses import asdict

from crowdclean.analysis.cleaned import find_consensus, rebuild
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.analysis.unlabelled import predict_unlabelled
from crowdclean.core.errors import NotFoundError
from crowdclean.core.votes import Decisions
from crowdclean.modalities.learner import TrainedModel
from crowdclean.runner.start import restore_study
from crowdclean.settings import arm_models
from crowdclean.settings.labelling import ComparedModel
from crowdclean.study.prepared import PreparedStudy


def identify_model(snapshot: Snapshot, name: str) -> ComparedModel:
    """Return the model that has this name now. Nothing is trained."""
    decisions = _find_decisions(snapshot, name)
    return ComparedModel(
        name=name, decisions_hash=hash_values(asdict(decisions)), n_vetoed=len(decisions.vetoed)
    )


def is_unchanged(snapshot: Snapshot, model: ComparedModel) -> bool:
    """Return whether the model's name still stands for the model that was frozen."""
    return identify_model(snapshot, model.name) == model


def is_consensus(snapshot: Snapshot, name: str) -> bool:
    """Return whether the name is an arm's, and so stands for a model that changes with its work."""
    return any(arm.name == name for arm in snapshot.settings.arm)


def name_reset(snapshot: Snapshot, name: str) -> str:
    """Return the name of the threshold reset that this model has to beat."""
    return arm_models.name_reset(snapshot.settings, snapshot.find_arm(name))


def list_answers(snapshot: Snapshot, name: str) -> list[str]:
    """Return the class that a model gives each unlabelled document.

    A consensus is trained only if it is not one of the arm's stored models.
    """
    if is_consensus(snapshot, name):
        consensus = find_consensus(snapshot, name)
        for model in snapshot.list_last_models(name):
            if snapshot.decisions[model.id] == consensus:
                name = model.name
                break

    def train(arm: str) -> TrainedModel:
        return rebuild(snapshot, PreparedStudy(restore_study(snapshot.study)), arm)

    positions = predict_unlabelled(snapshot, name, train).argmax(axis=1)
    return [snapshot.classes[position] for position in positions]


def hash_values(values: object) -> str:
    """Return the SHA-256 of plain values."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()


def _find_decisions(snapshot: Snapshot, name: str) -> Decisions:
    if is_consensus(snapshot, name):
        return find_consensus(snapshot, name)
    try:
        return snapshot.decisions[snapshot.find_model(name).id]
    except NotFoundError:  # It is a baseline, which has no decisions, or it has been discarded.
        return Decisions()

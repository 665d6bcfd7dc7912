"""Storing a study's model as a numbered version, and training a version again."""

import numpy as np

from crowdclean.analysis import cleaned
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import ModelError, NotFoundError
from crowdclean.core.threads import one_thread
from crowdclean.core.values import Array
from crowdclean.modalities.learner import TrainedModel
from crowdclean.storage import StoredStudy
from crowdclean.storage.store import list_versions
from crowdclean.storage.versions import Version
from crowdclean.study.prepared import PreparedStudy

_N_CHECKED_DOCUMENTS = 500


def store_version(study: StoredStudy, prepared: PreparedStudy, name: str | None) -> Version:
    """Return the version of a model as it is now. It is stored unless it has a number already.

    Args:
        study: The stored study.
        prepared: Its documents, ready for training.
        name: The model, named as for `cleaned.rebuild`.

    Raises:
        NotFoundError: No arm or trained model has this name.
    """
    snapshot = Snapshot(study)
    name = name or study.settings.arm[0].name
    model = cleaned.rebuild(snapshot, prepared, name)
    arm = cleaned.find_cleaning_arm(snapshot, name)
    arm_name = arm.name if arm else None
    probabilities = _predict_checked_documents(model)

    with study.write() as transaction:
        for version in transaction.versions.find():
            has_same_origin = version.arm == arm_name and (arm or version.model == name)
            is_same = has_same_origin and version.decisions == model.decisions
            if is_same and _measure_change(version, probabilities) <= cleaned.SAME_PROBABILITY:
                return version
        return transaction.versions.add(
            model=name,
            arm=arm_name,
            decisions=model.decisions,
            probabilities=probabilities.round(6).tolist(),
            libraries=list_versions(),
            stored_at=transaction.now,
        )


def find_version(study: StoredStudy, number: int) -> Version:
    """Return the version with this number.

    Raises:
        NotFoundError: The study has none such.
    """
    with study.read() as transaction:
        versions = transaction.versions.find()
    if 1 <= number <= len(versions):
        return versions[number - 1]
    latest = f"Its latest is {len(versions)}." if versions else "It has none yet."
    raise NotFoundError(
        f"{study.name} has no version {number}. {latest} "
        "Deploy without --version to store the model as it is now."
    )


@one_thread()
def train_version(study: StoredStudy, prepared: PreparedStudy, version: Version) -> TrainedModel:
    """Return a version's model. Later votes and exclusions have no part in it.

    Raises:
        ModelError: It does not give the answers that it gave when it was stored.
    """
    if version.arm:
        model = prepared.train(study.settings.get_arm(version.arm), version.decisions)
    else:
        model = cleaned.rebuild(Snapshot(study), prepared, version.model)

    change = _measure_change(version, _predict_checked_documents(model))
    if change > cleaned.SAME_PROBABILITY:
        raise ModelError(
            f"{study.name}, version {version.number}: trained again, it gives probabilities that "
            f"differ by up to {change:.3f} from those it gave when it was stored. "
            f"{_advise_on_change(version)}"
        )
    return model


def _predict_checked_documents(model: TrainedModel) -> Array:
    return model.predict(TEST)[:_N_CHECKED_DOCUMENTS]


def _measure_change(version: Version, probabilities: Array) -> float:
    return float(np.abs(probabilities - version.probabilities).max())


def _advise_on_change(version: Version) -> str:
    installed = list_versions()
    changed = []
    for library, release in version.libraries.items():
        if installed.get(library) != release:
            changed.append(f"{library} {release}")
    if changed:
        return (
            f"It was stored with {', '.join(changed)}. Go back to that, or deploy without "
            "--version to store a new version."
        )
    return (
        "If the classifier draws random numbers that the study's seed does not reach, seed them. "
        "If a file that it uses has changed, put that back, or deploy without --version."
    )

"""Storing a study, and finding it again."""

from dataclasses import replace

from crowdclean.core.errors import StudyError
from crowdclean.core.values import SENTENCE_EMBEDDINGS
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study

_MAY_CHANGE = {"recruitment.budget"}


def start_study(store: Store, study: Study) -> StoredStudy:
    """Return the live study of this name. It is stored if it is new, and otherwise resumed.

    Raises:
        StudyError: The study has started, and its settings or its data have changed since.
    """
    name = study.settings.name
    try:
        return _add(store, study, name, simulated=False)
    except StudyError:  # It exists already.
        stored = store.get_study(name, cached=False)
    study = replace(study, settings=study.settings.fix_marks(stored.settings))
    changes = _describe_changes(stored, study)
    if changes:
        raise StudyError(
            f"The study {name!r} has started, so it is frozen, but {'; '.join(changes[:8])}. "
            "Undo that, or give the changed study a new name."
        )
    with stored.write() as transaction:
        transaction.update_study(settings=study.settings.dump(), folder=str(study.folder))
    return store.get_study(name, cached=False)


def _describe_changes(stored: StoredStudy, study: Study) -> list[str]:
    changes = []
    for key, (old, new) in stored.settings.list_changes(study.settings).items():
        if key not in _MAY_CHANGE:
            changes.append(f"{key} was {old!r} and is now {new!r}"[:300])
    for part, digest in study.hashes.items():
        if stored.hashes.get(part) != digest:
            changes.append(f"the data of {part!r} differs")
    return changes


def start_simulation(store: Store, study: Study) -> StoredStudy:
    """Store a new simulation as `NAME.simulated`, then `NAME.simulated-2`, and so on.

    A live study's name cannot have a dot, so the two never meet.
    """
    taken = set(store.list_names())
    name = f"{study.settings.name}.simulated"
    number = 1
    while name in taken:
        number += 1
        name = f"{study.settings.name}.simulated-{number}"
    return _add(store, study, name, simulated=True)


def restore_study(stored: StoredStudy) -> Study:
    """Return the study with its data as the database has it. No file is read."""
    with stored.read() as transaction:
        dataset = transaction.documents.read_dataset(stored.settings.splits)
    return Study(stored.settings, dataset, stored.folder)


def _add(store: Store, study: Study, name: str, *, simulated: bool) -> StoredStudy:
    settings = study.settings.fix_marks()
    with store.add_study(
        name, settings, study.dataset, folder=study.folder, hashes=study.hashes, simulated=simulated
    ) as transaction:
        for arm in settings.arm:
            transaction.models.add_root(arm.name)
        for gold in settings.trained_gold:
            transaction.models.add_gold(gold.name)
        if settings.encoder:
            transaction.models.add_baseline(SENTENCE_EMBEDDINGS)
    return store.get_study(name)

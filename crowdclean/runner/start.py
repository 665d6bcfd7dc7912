"""Storing a study, and finding it again."""

from itertools import count

from crowdclean.core.errors import StudyError
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study

_MAY_CHANGE = {"recruitment.budget"}


def start_study(store: Store, study: Study) -> StoredStudy:
    """The live study of this name: new, or resumed if neither its settings nor its data have changed."""
    name = study.settings.name
    try:
        return _add(store, study, name, simulated=False)
    except StudyError:
        stored = store.get_study(name, cached=False)
    changes = stored.settings.list_changes(study.settings)
    named = [
        f"{key} was {old!r} and is now {new!r}"[:300]
        for key, (old, new) in changes.items()
        if key not in _MAY_CHANGE
    ]
    named += [
        f"the data of {part!r} differs"
        for part, value in study.hashes.items()
        if stored.hashes.get(part) != value
    ]
    if named:
        raise StudyError(
            f"The study {name!r} has started, so it is frozen, but {'; '.join(named[:8])}. "
            "Undo that, or give the changed study a new name."
        )
    with stored.write() as transaction:
        transaction.update_study(settings=study.settings.dump(), folder=str(study.folder))
    return store.get_study(name, cached=False)


def start_simulation(store: Store, study: Study) -> StoredStudy:
    """A new study named `<name>.simulated`, then `<name>.simulated-2` and so on. No live study's name has a dot."""
    names = (f"{study.settings.name}.simulated{f'-{n}' if n > 1 else ''}" for n in count(1))
    taken = set(store.list_names())
    return _add(store, study, next(name for name in names if name not in taken), simulated=True)


def restore_study(stored: StoredStudy) -> Study:
    """The study with its data as the database has it; no file is read."""
    with stored.read() as transaction:
        return Study(
            stored.settings,
            transaction.documents.read_dataset(stored.settings.splits),
            stored.folder,
        )


def _add(store: Store, study: Study, name: str, *, simulated: bool) -> StoredStudy:
    settings = study.settings
    with store.add_study(
        name, settings, study.dataset, folder=study.folder, hashes=study.hashes, simulated=simulated
    ) as transaction:
        for arm in settings.arm:
            transaction.models.add_root(arm.name)
        for gold in settings.trained_gold:
            transaction.models.add_gold(gold.name)
    return store.get_study(name)

"""Storing a study, and finding it again."""

from dataclasses import replace

from crowdclean.core.errors import SettingsError, StudyError
from crowdclean.core.names import find_free_name
from crowdclean.core.values import ORIGINAL
from crowdclean.models.own_sources import record_code
from crowdclean.runner.resuming import resume_study
from crowdclean.settings.freezing import fix_defaults
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.first_release import keep_column_types
from crowdclean.study.loading import Study


def start_study(store: Store, study: Study) -> StoredStudy:
    """Return the live study of this name. It is stored if it is new, and otherwise resumed.

    Raises:
        StudyError: The study has started, and its experiment has been changed since.
    """
    name = study.settings.name
    try:
        return _add(store, study, name, simulated=False)
    except StudyError:  # It exists already.
        resume_study(store.get_study(name, cached=False), study)
    return store.get_study(name, cached=False)


def start_simulation(store: Store, study: Study) -> StoredStudy:
    """Store a new simulation as `NAME.simulated`, then `NAME.simulated-2`, and so on.

    It is stored without `[simulate.chat]`, which would make it a study of model workers.
    """
    simulate = study.settings.simulate.model_copy(update={"chat": None})
    settings = study.settings.model_copy(update={"simulate": simulate})
    return _add_run(store, replace(study, settings=settings), "simulated")


def start_model_workers(store: Store, study: Study) -> StoredStudy:
    """Store a new run of the study's chat model as `NAME.model-workers`, and so on."""
    return _add_run(store, study, "model-workers")


def _add_run(store: Store, study: Study, suffix: str) -> StoredStudy:
    """A live study's name cannot have a dot, so it never meets one of these."""
    if study.settings.is_open_ended:
        raise SettingsError(
            f'{study.settings.name}: task = "mark" cannot be simulated, since no design says what '
            'a team looks at or when it stops. To simulate one expert, use task = "clean" with '
            "branches = [1, 1, 1]."
        )
    name = find_free_name(f"{study.settings.name}.{suffix}", store.list_names())
    return _add(store, study, name, simulated=True)


def require_own_models(stored: StoredStudy) -> None:
    """Raise a `StudyError` for a labelling, which has neither models nor results of its own."""
    if labelling := stored.settings.recorded.labelling:
        raise StudyError(
            f"{stored.name} only collects labels for {labelling.study}, whose results have them. "
            "Name that study."
        )


def restore_study(stored: StoredStudy) -> Study:
    """Return the study with its data as the database has it. No data file is read."""
    require_own_models(stored)
    with stored.read() as transaction:
        dataset = transaction.documents.read_dataset(stored.settings.splits)
    settings = record_code(stored.settings, stored.folder)
    if stored.is_of_first_release:
        settings = keep_column_types(settings, dataset)
    return Study(settings, dataset, stored.folder)


def _add(store: Store, study: Study, name: str, *, simulated: bool) -> StoredStudy:
    settings = fix_defaults(study.settings)
    with store.add_study(
        name, settings, study.dataset, folder=study.folder, hashes=study.hashes, simulated=simulated
    ) as transaction:
        for arm in settings.arm:
            transaction.models.add_root(arm.name)
        for gold in settings.trained_gold:
            transaction.models.add_gold(gold.name)
        if settings.encoder:
            transaction.models.add_baseline(settings.encoder_baseline)
        if settings.recorded.original:
            transaction.models.add_baseline(ORIGINAL)
    return store.get_study(name)

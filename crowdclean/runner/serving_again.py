"""Getting a study ready to be served, whether it is new or has started."""

import logging
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from crowdclean.core.documents import Dataset
from crowdclean.core.errors import DataError, StorageError
from crowdclean.runner.start import restore_study
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study, StudySource, load_study
from crowdclean.study.original import keep_adopted_columns
from crowdclean.study.prepared import PreparedStudy
from crowdclean.study.rehearsal import rehearse
from crowdclean.study.study_file import StudyFile, read_study_file

logger = logging.getLogger(__name__)


def prepare_to_serve(source: StudySource, db: str | Path | None) -> tuple[Study, PreparedStudy]:
    """Return the study for `start_study`, and its documents ready for training.

    Nothing is stored. A new study is checked in full. One that has started is not, since checks
    that a later release adds must not stop it, and it trains on its stored documents and code.

    Raises:
        CrowdcleanError: The files cannot be read, or a new study could not run.
    """
    given = source if isinstance(source, Study) else read_study_file(source)
    name = given.settings.name
    if not _has_started(name, db):
        study = load_study(source)
        prepared = PreparedStudy(study).warm_up()
        rehearse(prepared)
        return study, prepared

    with Store(db) as store:
        stored = store.get_study(name)
        restored = restore_study(replace(stored, folder=given.folder))
    if isinstance(given, StudyFile):
        given = given._replace(settings=keep_adopted_columns(given.settings, stored.settings))
        given = Study(given.settings, _read_data_again(given, stored, restored), given.folder)
    return given, PreparedStudy(restored).warm_up()


def _read_data_again(file: StudyFile, stored: StoredStudy, restored: Study) -> Dataset:
    """Release 0.1 accepted files that are now refused. Its studies go on with what they stored."""
    try:
        return file.read_data()
    except DataError as error:
        class_list = file.settings.recruitment.participants
        if not stored.is_of_first_release or class_list != stored.settings.recruitment.participants:
            raise
        notice = "%s Meanwhile %s goes on with the data and the lists that it has stored."
        logger.warning(notice, error, stored.name)
        return restored.dataset


def _has_started(name: str, db: str | Path | None) -> bool:
    with suppress(StorageError), Store(db, create=False) as store:
        return name in store.list_names()
    return False

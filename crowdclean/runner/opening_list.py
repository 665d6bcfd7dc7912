"""Finding the list that `crowdclean clean` is asked for: a new one, or one that has started."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from crowdclean.core.errors import (
    ModelError,
    NotFoundError,
    SettingsError,
    StorageError,
    StudyError,
    suggest,
)
from crowdclean.core.votes import Mark
from crowdclean.models.saved import load_saved
from crowdclean.runner import marking
from crowdclean.runner.chain import read_chain
from crowdclean.runner.executors import InlineExecutor
from crowdclean.runner.serving_again import prepare_to_serve
from crowdclean.runner.start import restore_study, start_study
from crowdclean.runner.trainer import Trainer
from crowdclean.settings.file import list_shipped
from crowdclean.settings.model import FITTED
from crowdclean.storage import Store, StoredStudy
from crowdclean.study.loading import Study
from crowdclean.study.option_names import reword_notes
from crowdclean.study.proposing import propose_name
from crowdclean.study.study_file import StudyFile, read_study_file
from crowdclean.study.team import (
    Draft,
    ListOptions,
    draft_from_documents,
    draft_from_list,
    draft_from_study,
)

logger = logging.getLogger(__name__)

ListSource: TypeAlias = str | Path | Mapping[str, Any]

_N_NAMED = 8  # The most features that a message names.
_LONGEST_STEM = 55  # A study's name has at most 60 characters.


def plan_list(
    source: ListSource,
    options: ListOptions,
    db: str | Path | None,
    *,
    name: str | None = None,
    marks_from: str | None = None,
) -> Study | StudyFile:
    """Return the list's study, to be served. The arguments are those of `crowdclean.clean`.

    Nothing is stored. If the list has started, serving it compares this with what is stored.
    """
    studies = _read_studies(db)
    lists = {name: study for name, study in studies.items() if study.settings.is_open_ended}
    if marks_from and marks_from not in lists:
        raise NotFoundError(f"There is no list {marks_from!r}. {suggest(marks_from, lists)}")

    if _is_documents(source) and not _hides_list(source, lists):
        file = Path(str(source))
        name = name or propose_name(file)
        if name in studies.keys() - lists.keys() and name == propose_name(file):
            name = _name_beside(name)
        draft = _draft_for_file(file, options, lists.get(name) or lists.get(marks_from or ""))
    elif isinstance(source, str) and source in lists:
        stored = lists[source]
        name = name or source
        if name == source and options == ListOptions():
            return _reopen(stored)
        draft = draft_from_list(stored.settings, stored.folder, None, options)
    else:
        other = _read_other_study(source, lists)
        if other.settings.is_open_ended and not name and options == ListOptions():
            return other
        name = name or _name_beside(other.settings.name)
        draft = draft_from_study(other, options)

    if name == marks_from:
        raise SettingsError(f"--marks-from {name} starts a new list. Give that one a --name.")
    if name in lists:
        _require_fitted_file(lists[name], draft.folder)
        return draft.complete(name, lists[name].settings.arm[0].effect)
    if name in studies:
        raise StudyError(f"{name} is a study with a crowd. Give the list another --name.")
    study = draft.load(name)
    return study if is_study_file(source) else reword_notes(study)


def is_study_file(source: ListSource) -> bool:
    """Return whether the user has written a study's keys, and so can change them."""
    return isinstance(source, Mapping) or Path(source).suffix.lower() == ".toml"


def carry_marks_over(planned: Study | StudyFile, db: str | Path | None, old_name: str) -> None:
    """Start a list with another's marks in force as its first step. Repeating it does nothing.

    The marks that the new model cannot take are named in a warning.
    """
    loaded, prepared = prepare_to_serve(planned, db)
    with Store(db) as store:
        study = start_study(store, loaded)
        if read_chain(study).steps:
            logger.warning("%s has steps already, so it takes none from %s.", study.name, old_name)
            return
        trainer = Trainer(InlineExecutor())
        trainer.adopt(study, prepared)
        trainer.drain(study)

        marks = read_chain(store.get_study(old_name)).marks
        known = [feature for feature in marks if feature in marking.read_vocabulary(study)]
        veto = [feature for feature in known if marks[feature] is Mark.VETO]
        endorse = [feature for feature in known if marks[feature] is Mark.ENDORSE]
        if not study.settings.arm[0].can_endorse:
            endorse = []
        if veto or endorse:
            worker = marking.join_team(study, "An earlier list")
            marking.send_marks(study, worker.id, "carried over", veto=veto, endorse=endorse)

    logger.warning("Marks taken from %s: %d of %d.", old_name, len(veto + endorse), len(marks))
    if left := sorted(marks.keys() - {*veto, *endorse}):
        named = ", ".join(map(repr, left[:_N_NAMED])) + (", ..." if left[_N_NAMED:] else "")
        logger.warning("The new model does not have these, or cannot endorse them: %s", named)


def _require_fitted_file(stored: StoredStudy, folder: Path) -> None:
    """A model that was fitted again is likelier than a damaged file, so offer the way on."""
    if stored.settings.model.kind != FITTED:
        return
    try:
        load_saved(stored.settings, folder)
    except ModelError as error:
        raise ModelError(
            f"{error} Or start a new list from the marks, with another --name and "
            f"--marks-from {stored.name}"
        ) from error


def _read_studies(db: str | Path | None) -> dict[str, StoredStudy]:
    with suppress(StorageError), Store(db, create=False) as store:
        return {name: store.get_study(name) for name in store.list_names()}
    return {}


def _is_documents(source: ListSource) -> bool:
    return not is_study_file(source) and Path(str(source)).exists()


def _hides_list(source: ListSource, lists: Mapping[str, StoredStudy]) -> bool:
    """Return whether a list's name is also that of some other folder, such as its export."""
    if not isinstance(source, str) or source not in lists:
        return False
    stored = lists[source]
    train = stored.folder / str(stored.settings.data.train)
    is_its_folder = train.is_dir() and train.resolve().is_relative_to(Path(source).resolve())
    return not is_its_folder


def _name_beside(name: str) -> str:
    """Return the name for a list that must not be taken for the crowd's study of this name."""
    return f"{name[:_LONGEST_STEM]}-list"


def _draft_for_file(file: Path, options: ListOptions, earlier: StoredStudy | None) -> Draft:
    if earlier is None or earlier.settings.data.dataset:
        return draft_from_documents(file, options)
    notice = "%s: options that you leave out are those of the list %s."
    logger.warning(notice, file, earlier.name)
    return draft_from_list(earlier.settings, earlier.folder, file, options)


def _read_other_study(source: ListSource, lists: Mapping[str, StoredStudy]) -> StudyFile:
    if isinstance(source, Mapping) or Path(source).is_file() or source in list_shipped():
        return read_study_file(source)
    known = [*lists, *sorted(list_shipped())]
    if Path(source).suffix:
        known = sorted(map(str, Path(source).parent.glob("*.*"))) or known
    raise SettingsError(
        f"{source}: there is no such file, shipped study or list. {suggest(source, known)}"
    )


def _reopen(stored: StoredStudy) -> Study:
    """Return a list as the database has it, whatever has become of its files."""
    with Store(stored.store.url) as store:
        return restore_study(replace(stored, store=store))

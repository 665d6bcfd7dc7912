"""Holding a study that is served again to the experiment that it began as."""

import logging
import re
from dataclasses import replace

from crowdclean.core.errors import StudyError
from crowdclean.core.names import find_free_name
from crowdclean.models.own_sources import hash_packages, record_code
from crowdclean.settings import Settings
from crowdclean.settings.changes import Change, apply_changes, compare_settings
from crowdclean.storage import StoredStudy, Transaction
from crowdclean.storage.events import EventKind
from crowdclean.study.first_release import list_changed_data
from crowdclean.study.loading import Study

logger = logging.getLogger(__name__)

_MOST_CHANGES_NAMED = 8
_LONGEST_VALUE_SHOWN = 120
_LONGEST_STEM = 55  # A study's name has at most 60 characters.

# Events are exported, and these addresses can hold a platform's credit token.
_SECRET_KEY = "recruitment.return_urls"


def resume_study(stored: StoredStudy, study: Study) -> None:
    """Store and record what the study's files change, if that leaves the experiment as it is.

    Raises:
        StudyError: A frozen setting, the data or the model's code has changed. Nothing is stored.
    """
    allowed, refused = compare_settings(stored.settings, study.settings)
    problems = list(map(_describe_change, refused))
    problems += _describe_changed_code(stored.settings, study.settings)
    problems += [f"the data of {part!r} differs" for part in _list_changed_data(stored, study)]
    if problems:
        raise StudyError(
            f"The study {stored.name!r} has started, so it is frozen, but "
            f"{'; '.join(problems[:_MOST_CHANGES_NAMED])}. {_advise(stored)}"
        )

    settings = apply_changes(stored.settings, study.settings, allowed)
    settings = record_code(settings, study.folder)
    with stored.write() as transaction:
        transaction.update_study(settings=settings.dump(), folder=str(study.folder))
        for change in allowed:
            _record(transaction, change)
        _update_lists(transaction, stored, study)


def hold_code(stored: StoredStudy) -> StoredStudy:
    """Return the study with its model's code, for a trainer that was given no study file.

    Release 0.1 stored no code, so such a study is frozen with the code as it is now.

    Raises:
        StudyError: A model or explainer is in an installed package, whose code has changed.
    """
    recorded = stored.settings.recorded
    if recorded.package_hash and recorded.package_hash != hash_packages(stored.settings):
        names = " or ".join(map(repr, stored.settings.own_functions))
        raise StudyError(
            f"The package of {names} is not the one that the study began with. "
            "Install that one again, serve again and retry."
        )
    settings = record_code(stored.settings, stored.folder)
    if settings.recorded != recorded:
        with stored.write() as transaction:
            transaction.update_study(settings=settings.dump())
    return replace(stored, settings=settings)


def _advise(stored: StoredStudy) -> str:
    if not stored.settings.is_open_ended:
        return "Undo that, or give the changed study a new name."
    stem = re.sub(r"-\d+$", "", stored.name)[:_LONGEST_STEM]
    new_name = find_free_name(stem, [stem, *stored.store.list_names()])
    return (
        "Its marks are safe. To start a new list from them, run `crowdclean clean` as you meant "
        f"to, with: --name {new_name} --marks-from {stored.name}\n"
        "For documents that have nothing to do with it, give only that --name.\n"
        f"To go on with the documents and the model as stored, run: crowdclean clean {stored.name}"
    )


def _describe_change(change: Change) -> str:
    old, new = (repr(value)[:_LONGEST_VALUE_SHOWN] for value in (change.old, change.new))
    return f"{change.key} was {old} and is now {new}"


def _describe_changed_code(started: Settings, new: Settings) -> list[str]:
    if not started.recorded.code_hashes or started.own_functions != new.own_functions:
        return []
    before = started.recorded.code_hashes
    after = new.recorded.code_hashes
    problems = []
    for part in before | after:
        if before.get(part) != after.get(part):
            problems.append(f"the code of {part} {'differs' if part in after else 'is gone'}")
    return problems


def _list_changed_data(stored: StoredStudy, study: Study) -> list[str]:
    """Of the lists, only those of gold standards are part of the experiment."""
    gold_lists = {gold.word_list for gold in study.settings.gold}
    free = {f"list {name}" for name in study.dataset.lists if name not in gold_lists}
    if stored.is_of_first_release:
        with stored.read() as transaction:
            dataset = transaction.documents.read_dataset(stored.settings.splits)
        changed = list_changed_data(dataset, study.dataset)
    else:
        changed = [part for part in study.hashes if stored.hashes.get(part) != study.hashes[part]]
    return [part for part in changed if part not in free]


def _update_lists(transaction: Transaction, stored: StoredStudy, study: Study) -> None:
    """Nobody leaves the class list, so that every link that was handed out goes on working."""
    lists = transaction.documents.read_lists()
    old_name = stored.settings.recruitment.participants
    new_name = study.settings.recruitment.participants
    new_lists = lists | study.dataset.lists
    if old_name and new_name:
        before = lists[old_name]
        listed = study.dataset.lists[new_name]
        after = new_lists[new_name] = tuple(dict.fromkeys([*before, *listed]))
        if len(after) > len(before):
            _record(transaction, Change("people on the class list", len(before), len(after)))
        if len(after) > len(listed):
            notice = "%s: %s no longer lists %d of its people. Their links go on working."
            logger.warning(notice, stored.name, new_name, len(after) - len(listed))
    transaction.update_study(lists=new_lists)


def _record(transaction: Transaction, change: Change) -> None:
    if change.key.startswith(_SECRET_KEY):
        change = change._replace(old="(hidden)", new="(hidden)")
    transaction.record(EventKind.CHANGED_SETTING, key=change.key, old=change.old, new=change.new)

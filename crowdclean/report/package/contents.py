"""The file of an export from which it is replayed. Unlike a CSV file, it keeps text exactly."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from crowdclean.analysis.recording import record_study
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import Definitions
from crowdclean.core.errors import DataError
from crowdclean.core.files import read_bytes
from crowdclean.report.package.public_settings import Redactor
from crowdclean.settings import Settings
from crowdclean.storage.records import StudyRecord

PACKAGE_FILE = "replay.json"


@with_config(ConfigDict(ser_json_inf_nan="constants"))
@dataclass(frozen=True)
class Package:
    """A study without its documents, its code and anything private.

    Attributes:
        format: The version of this layout.
        started: The settings with which the study ran.
        settings: Those of the exported results. They differ only in a re-analysis.
        files: The texts in the settings that stand for a file or folder of the researcher's.
        hashes: The SHA-256 of each split and list.
        code: The SHA-256 of each of the researcher's own modules.
        lists: The word lists.
        definitions: What the features are, where the documents do not say.
        record: What happened.
    """

    format: Literal[1]
    started: Settings
    settings: Settings
    files: list[str]
    hashes: dict[str, str]
    code: dict[str, str]
    lists: dict[str, tuple[str, ...]]
    definitions: Definitions
    record: StudyRecord


_ADAPTER = TypeAdapter(Package)


def write_package(public: Snapshot, redactor: Redactor, code: dict[str, str], folder: Path) -> None:
    """Write the file for a snapshot that `withhold` made with this redactor."""
    package = Package(
        format=1,
        started=public.study.settings,
        settings=public.settings,
        files=list(redactor.file_names.values()),
        hashes=public.study.hashes,
        code=code,
        lists=public.lists,
        definitions=public.study.definitions,
        record=record_study(public),
    )
    (folder / PACKAGE_FILE).write_bytes(_ADAPTER.dump_json(package))


def read_package(folder: Path) -> Package:
    """Return what an export holds. Any code that its settings claim to carry is dropped.

    Raises:
        DataError: The folder is no export, or its file is damaged.
    """
    file = folder / PACKAGE_FILE
    if not file.is_file():
        raise DataError(
            f"{folder}: it has no {PACKAGE_FILE}. Name a folder that `crowdclean export` wrote. "
            "An export of release 0.1 has to be made again from its database."
        )
    try:
        package = _ADAPTER.validate_json(read_bytes(file))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or "the file"
        raise DataError(
            f"{file}: it is damaged, or from a later crowdclean ({place}: {first['msg']}). "
            "Get it again, or upgrade."
        ) from None
    started = package.started.record(own_modules={}, package_hash=None)
    settings = package.settings.record(own_modules={}, package_hash=None)
    return replace(package, started=started, settings=settings)


def hash_own_modules(settings: Settings) -> dict[str, str]:
    """Return the SHA-256 of each of the researcher's own modules, by its name."""
    modules = settings.recorded.own_modules
    return {name: hashlib.sha256(own.source.encode()).hexdigest() for name, own in modules.items()}

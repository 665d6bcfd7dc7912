"""Replaying an export from its files and the data, with no database."""

import logging
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

from crowdclean.analysis.replay import take_replay_keys
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import DataError
from crowdclean.core.values import WITHHELD
from crowdclean.report.package.contents import PACKAGE_FILE, read_package
from crowdclean.report.package.finding import find_data, relocate
from crowdclean.report.package.own_code import adopt_code
from crowdclean.report.results import Results
from crowdclean.storage.records import copy_into_memory
from crowdclean.storage.store import list_versions
from crowdclean.study.first_release import keep_column_types
from crowdclean.study.loading import Study

logger = logging.getLogger(__name__)


def replay(
    folder: str | Path,
    *,
    data: str | Path = ".",
    allow: Collection[str] = (),
    ood: Mapping[str, str | Path] | None = None,
    gold: Sequence[Mapping[str, Any]] = (),
    unlabelled: str | Path | None = None,
    jobs: int | None = None,
    **changes: Any,
) -> Results:
    """Train every model of an exported study again, from the export and the data alone.

    No database is opened, and no file is written. `Results.compare_with` says whether the results
    are the exported ones.

    Args:
        folder: What `Results.export` wrote.
        data: The folder that has the study's files, in itself or up to two levels down, and the
            code of a researcher's own model. Named data sets and word lists need nothing here.
        allow: Values of `model.kind` that may run although their code is not in `data` as the
            study recorded it, such as one from an installed library. "fitted" lets the study's
            saved model be loaded from `data`, which runs code.
        ood: As for `Results.replay`.
        gold: As for `Results.replay`.
        unlabelled: As for `Results.replay`.
        jobs: The number of processes that train. The default is one a core.
        **changes: As for `Results.replay`.

    Raises:
        CrowdcleanError: Data or code is missing, or is not the study's. The message says which.

    Example:
        >>> import crowdclean
        >>> folder = crowdclean.simulate("demo", jobs=1).export("package")
        >>> crowdclean.replay(folder, jobs=1).compare_with(folder).differing
        ()
    """
    export = Path(folder).resolve()
    data_folder = Path(data).expanduser().resolve()
    package = read_package(Path(folder))
    if not data_folder.is_dir():
        raise DataError(f"{data}: there is no such folder. Give --data the folder of the data.")
    _warn_of_other_versions(package.record.versions)
    models = [package.started.for_arm(arm.name).model for arm in package.started.arm]
    if any(WITHHELD in str(model.params) for model in models):
        logger.warning("Some of model.params are withheld. If they matter, edit %s.", PACKAGE_FILE)

    paths, dataset = find_data(package, data_folder)
    started = relocate(package.started, paths)
    started = adopt_code(started, package.code, export, data_folder, allow)
    if started.recorded.is_of_first_release:
        started = keep_column_types(started, dataset)
    snapshot = Snapshot(copy_into_memory(package.record, Study(started, dataset, data_folder)))
    snapshot.settings = take_replay_keys(started, relocate(package.settings, paths))
    return Results(snapshot).replay(jobs=jobs, ood=ood, gold=gold, unlabelled=unlabelled, **changes)


def _warn_of_other_versions(recorded: dict[str, str]) -> None:
    others = []
    for name, version in list_versions().items():
        if recorded.get(name, version) != version:
            others.append(f"{name} {recorded[name]} (here {version})")
    if others:
        logger.warning("Figures may differ, because the study began with %s.", ", ".join(others))

"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from crowdclean.core.errors import SettingsError

if TYPE_CHECKING:
    from crowdclean.storage import StoredStudy

StudyFile = Annotated[
    str, Argument(metavar="STUDY", help="A study file, or the name of a shipped study.")
]
Name = Annotated[
    str,
    Argument(help="The study's name. Without a live study of that name, its latest simulation."),
]
Worker = Annotated[str, Argument(help="A pseudonym such as w0012, or a participant's id.")]
Model = Annotated[
    str | None,
    Option(
        help="A model such as arm/3.1.2, an arm for its consensus, a gold standard, uncleaned, "
        "or original for your fitted one.",
        show_default="the first arm's consensus, or a list's latest model",
    ),
]
Database = Annotated[
    str | None,
    Option(
        "--db",
        envvar="CROWDCLEAN_DB",
        metavar="URL",
        help="A database URL or an SQLite file.",
        show_default="crowdclean.db",
    ),
]
Folder = Annotated[Path, Option(metavar="DIR", help="The folder to write to.")]
Jobs = Annotated[int | None, Option(min=1, help="Processes that train.", show_default="one a core")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Train on this Dask cluster instead.")
]
Port = Annotated[int, Option(min=1, max=65535, help="The port to listen on.")]
FreePort = Annotated[
    int | None,
    Option(min=1, max=65535, help="The port to listen on.", show_default="8000, if it is free"),
]
Host = Annotated[
    str, Option(help="The address to listen on. 0.0.0.0 opens the server to the network.")
]
TextColumn = Annotated[str | None, Option(help="The text column.", show_default="proposed")]
LabelColumn = Annotated[str | None, Option(help="The class column.", show_default="proposed")]
Sheet = Annotated[str | None, Option(help="The sheet of a workbook.")]
Encoding = Annotated[
    str | None, Option(help="The encoding, such as cp1251.", show_default="detected")
]
WebProcesses = Annotated[int, Option(min=1, help="Processes that answer requests.")]
Yes = Annotated[bool, Option("--yes", help="Confirm without being asked.")]


def find_study(name: str, db: str | None) -> "StoredStudy":
    """Return the study that a command's `Name` and `Database` stand for."""
    from crowdclean.storage import Store

    return Store(db, create=False).find_study(name)


def require_folder(out: Path) -> None:
    """Refuse a folder that cannot be made, before a long run rather than after it."""
    candidates = [out, *out.absolute().parents]
    nearest = next(path for path in candidates if path.exists())
    if not nearest.is_dir():
        raise SettingsError(
            f"{out} cannot be a folder, since a file is in the way. Choose another with --out."
        )

"""The command that trains a study's models again, from its database or from an export."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Jobs, find_study, require_folder
from crowdclean.cli.outcome import write_outcome
from crowdclean.cli.printing import say
from crowdclean.core.errors import CrowdcleanError, SettingsError, require_choice

_GOLD_KEYS = ("keep", "remove", "train", "masks", "patterns", "accuracy")
_ADD = "Add later"
_EXPORT = "For an export"


def replay(
    name: Annotated[str, Argument(help="A study's name, or the folder of an export.")],
    out: Folder = Path("results/replay"),
    effect: Annotated[str | None, Option(help="remove or focus, for every arm.")] = None,
    aggregate: Annotated[str | None, Option(help="majority or dawid-skene, for every arm.")] = None,
    embeddings: Annotated[str | None, Option(help="With focus: a model's name or folder.")] = None,
    ood: Annotated[
        list[str] | None,
        Option(metavar="FILE", help="An out-of-domain set, or NAME=FILE.", rich_help_panel=_ADD),
    ] = None,
    gold: Annotated[
        list[str] | None,
        Option(
            metavar="KEY=VALUE",
            help="A gold standard, such as keep=words.txt, or NAME:keep=words.txt.",
            rich_help_panel=_ADD,
        ),
    ] = None,
    unlabelled: Annotated[
        Path | None,
        Option(metavar="FILE", help="Real-world documents without labels.", rich_help_panel=_ADD),
    ] = None,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="The folder of the data.",
            show_default="the working folder",
            rich_help_panel=_EXPORT,
        ),
    ] = None,
    allow: Annotated[
        list[str] | None,
        Option(
            metavar="MODULE:FUNCTION",
            help="Run this model's code, wherever it is.",
            rich_help_panel=_EXPORT,
        ),
    ] = None,
    db: Database = None,
    jobs: Jobs = None,
) -> None:
    """Train every model again from the votes; with other settings, as a re-analysis."""
    require_folder(out)
    given = {"effect": effect, "aggregate": aggregate, "embeddings": embeddings}
    changes = {key: value for key, value in given.items() if value}
    options: dict[str, Any] = {"jobs": jobs, "ood": _parse_sets(ood or []), **changes}
    options["gold"] = list(map(_parse_gold, gold or []))
    options["unlabelled"] = unlabelled

    if not _is_export(name, db):
        if data or allow:
            raise SettingsError(f"--data and --allow are for an export, and {name} is no folder.")
        write_outcome(crowdclean.open_results(name, db=db).replay(**options), out)
        return
    if out.resolve() == Path(name).resolve():
        raise SettingsError(f"{out}: the replay would replace the export. Give another --out.")
    results = crowdclean.replay(name, data=data or ".", allow=allow or (), **options)
    write_outcome(results, out)
    if changes:
        say("With other settings, the curves are not compared with the exported ones.")
    else:
        say(results.compare_with(name))


def _is_export(name: str, db: str | None) -> bool:
    """A stored study's name wins over a folder of that name, which "./name" still reaches."""
    is_path = name != Path(name).name or name in (".", "..")
    if is_path or not Path(name).is_dir():
        return is_path
    try:
        find_study(name, db)
    except CrowdcleanError:
        return True
    return False


def _parse_sets(given: list[str]) -> dict[str, str | Path]:
    sets: dict[str, str | Path] = {}
    for text in given:
        name, _, file = text.partition("=")
        if not file or Path(text).exists():
            name, file = Path(text).resolve().stem, text
        if name in sets:
            raise SettingsError(f"--ood: two sets are called {name!r}. Name one, as in NAME=FILE.")
        sets[name] = file
    return sets


def _parse_gold(text: str) -> dict[str, Any]:
    opening, _, value = text.partition("=")
    if not value:
        raise SettingsError(f"--gold {text}: say what it is, as in --gold keep=words.txt")
    name, _, key = opening.rpartition(":")
    require_choice("key of --gold", key, _GOLD_KEYS)
    default_names = {"patterns": "patterns", "accuracy": "published"}
    return {"name": name or default_names.get(key, Path(value).stem), key: value}

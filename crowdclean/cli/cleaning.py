"""The command with which one person or a few clean a model themselves."""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.managing import print_marks
from crowdclean.cli.options import (
    Database,
    Encoding,
    FreePort,
    Host,
    LabelColumn,
    Sheet,
    TextColumn,
    find_study,
)
from crowdclean.cli.printing import say
from crowdclean.cli.signals import treat_sigterm_as_ctrl_c

if TYPE_CHECKING:
    from crowdclean.web.links import Links


def clean(
    source: Annotated[
        str,
        Argument(
            metavar="FILE_OR_STUDY",
            help="Your labelled documents, a study whose data and model to take, or a list's name.",
        ),
    ],
    text: TextColumn = None,
    label: LabelColumn = None,
    columns: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Columns that the model reads beside the text."),
    ] = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    test: Annotated[
        Path | None, Option(help="In-domain test documents.", show_default="a quarter of FILE")
    ] = None,
    ood: Annotated[
        Path | None, Option(help="Labelled documents from the real world. They only score models.")
    ] = None,
    unlabelled: Annotated[
        Path | None, Option(help="Documents from the real world, without labels.")
    ] = None,
    model: Annotated[
        str | None,
        Option(
            help="A fitted pipeline's file that you trust, module:function, or a kind such as svm.",
            show_default="logistic",
        ),
    ] = None,
    meaning: Annotated[
        bool,
        Option("--meaning", help="Also read meaning. It downloads a network, and takes minutes."),
    ] = False,
    name: Annotated[
        str | None, Option(help="The list's name in other commands.", show_default="the file's")
    ] = None,
    marks_from: Annotated[
        str | None, Option(metavar="NAME", help="Start from the marks of this earlier list.")
    ] = None,
    db: Database = None,
    host: Host = "127.0.0.1",
    port: FreePort = None,
    browser: Annotated[bool, Option(help="Open the list in a browser.")] = True,
) -> None:
    """Mark the words that a model leans on, alone or with colleagues. It needs no study file."""
    treat_sigterm_as_ctrl_c()
    name = crowdclean.clean(
        source,
        text=text,
        label=label,
        columns=[column.strip() for given in columns or () for column in given.split(",")],
        sheet=sheet,
        encoding=encoding,
        test=test,
        ood=ood,
        unlabelled=unlabelled,
        model=model,
        meaning=meaning,
        name=name,
        marks_from=marks_from,
        db=db,
        host=host,
        port=port,
        browser=browser,
        on_ready=_print_links,
    )
    _print_next_steps(name, db)


def _print_links(links: "Links") -> None:
    for name, link in links.lists.items():
        say(f"The list {name} is open.")
        say(f"You:        {link}")
        say(f"Colleagues: {links.workers[name]}")
    say("Keep your link to yourself. Ctrl+C stops the server and loses nothing.")


def _print_next_steps(name: str, db: str | None) -> None:
    study = find_study(name, db)
    say(f"\nStopped. Every mark is stored in {name}.")
    print_marks(study)
    say("What next:")
    steps = {"clean": "go on marking", "report": "see what changed"}
    if study.settings.data.unlabelled:
        steps["label"] = "find out whether it helped, from a few labels"
    steps |= {"model": "take the cleaned model home", "deploy": "serve it over HTTP"}
    for command, purpose in steps.items():
        say(f"  crowdclean {command} {name}{_write_db_option(db)}  # {purpose}")


def _write_db_option(db: str | None) -> str:
    """A URL can hold a password, so it is not repeated."""
    if not db or db == os.environ.get("CROWDCLEAN_DB"):
        return ""
    return " --db URL" if "://" in db else f" --db {shlex.quote(db)}"

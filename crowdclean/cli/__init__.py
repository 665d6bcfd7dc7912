"""The command line. Each command parses its arguments, calls the library and prints.

A command's docstring is its `--help`. Each imports what it needs only when it runs, so that
`--help` appears at once.
"""

import io
import logging
import sys
from collections.abc import Callable
from importlib import metadata
from typing import Annotated

import typer

from crowdclean.cli import (
    analysing,
    cleaning,
    deploying,
    excluding,
    labelling,
    managing,
    moving_on,
    preparing,
    publishing,
    recruiting,
    replaying,
    running,
    sweeping,
    using,
)
from crowdclean.cli.printing import say
from crowdclean.core.errors import CrowdcleanError
from crowdclean.core.garbage import collect_garbage_less_often

# The commands under each heading of `--help`, in the order in which they are listed.
_PANELS: dict[str, list[Callable[..., None]]] = {
    "Prepare and run a study": [
        running.demo,
        preparing.init,
        preparing.check,
        preparing.schema,
        running.simulate,
        sweeping.sweep,
        running.serve,
    ],
    "Manage a live study": [
        managing.status,
        moving_on.next,
        managing.pause,
        managing.resume,
        managing.close,
        excluding.exclude,
        excluding.restore,
        managing.free,
        managing.readmit,
        managing.retry,
    ],
    "Recruit and pay": [
        recruiting.links,
        recruiting.draft,
        recruiting.publish,
        recruiting.owed,
        recruiting.approve,
    ],
    "Analyse": [
        analysing.report,
        analysing.export,
        publishing.chart,
        publishing.paper,
        replaying.replay,
    ],
    "Clean your own model, with no study file": [
        cleaning.clean,
        labelling.label,
    ],
    "Use the cleaned model": [
        using.model,
        using.predict,
        using.explain,
        deploying.deploy,
        deploying.versions,
    ],
}


def _print_version(is_asked: bool) -> None:
    if is_asked:
        say(f"crowdclean {metadata.version('crowdclean')}")
        raise typer.Exit


def _take_general_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Declare the options that stand before any command."""


def _create_app() -> typer.Typer:
    app = typer.Typer(
        callback=_take_general_options,
        help=(
            "Experiments in which a crowd cleans a classifier's features.\n\n"
            "To see a whole study: crowdclean demo\n\n"
            "To clean a model yourselves: crowdclean clean FILE"
        ),
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for panel, commands in _PANELS.items():
        for command in commands:
            app.command(rich_help_panel=panel)(command)
    return app


app = _create_app()


def main() -> None:
    """Run the command in `sys.argv`. A user's mistake ends in one message, with no traceback."""
    collect_garbage_less_often()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Results can be in any script, whatever the terminal's locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.basicConfig(format="%(message)s")
    try:
        app(prog_name="crowdclean")
    except CrowdcleanError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error}. Check the path and your rights to it.")

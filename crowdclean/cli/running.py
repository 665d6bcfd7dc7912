"""Commands that run a study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import (
    Database,
    Folder,
    Host,
    Jobs,
    Port,
    Scheduler,
    StudyFile,
    WebProcesses,
    require_folder,
)
from crowdclean.cli.outcome import write_outcome
from crowdclean.cli.printing import say, show_progress
from crowdclean.cli.signals import treat_sigterm_as_ctrl_c

if TYPE_CHECKING:
    from crowdclean.web.links import Links


def demo(
    out: Folder = Path("crowdclean-demo"),
    live: Annotated[
        bool, Option("--serve", help="Then serve it, so that you can be a worker.")
    ] = False,
    port: Port = 8000,
    db: Database = None,
) -> None:
    """Run the whole job offline, on synthetic posts with simulated workers."""
    from crowdclean.settings.file import list_shipped

    study = str(list_shipped()["demo"])
    simulate(study, out=out, db=db, jobs=1)
    if live:
        serve([study], port=port, db=db, jobs=1)


def simulate(
    study: StudyFile,
    out: Folder = Path("results"),
    db: Database = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Run a study with simulated workers, and write its tables and report."""
    require_folder(out)
    try:
        with show_progress("Training models") as on_progress:
            results = crowdclean.simulate(
                study, db=db, jobs=jobs, scheduler=scheduler, on_progress=on_progress
            )
        write_outcome(results, out)
    except KeyboardInterrupt:
        say("Stopped before the end. The same command starts a new run, from the beginning.")
        raise
    say(f"Stored as: {results.name}")


def serve(
    studies: Annotated[
        list[str] | None,
        Argument(
            metavar="STUDY...",
            help="Study files or shipped studies. Without any, those in the database.",
        ),
    ] = None,
    port: Port = 8000,
    host: Host = "127.0.0.1",
    db: Database = None,
    web_processes: WebProcesses = 1,
    trust_proxy: Annotated[
        bool, Option("--trust-proxy", help="Believe X-Forwarded-* from a proxy on another machine.")
    ] = False,
    train: Annotated[
        bool, Option(help="Train models and recruit here. Turn it off on further web servers.")
    ] = True,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Start or resume live studies, and print the workers' link and the researcher's."""
    treat_sigterm_as_ctrl_c()
    try:
        crowdclean.serve(
            *(studies or ()),
            db=db,
            host=host,
            port=port,
            web_processes=web_processes,
            trust_proxy=trust_proxy,
            train=train,
            jobs=jobs,
            scheduler=scheduler,
            on_ready=_print_links,
        )
    except KeyboardInterrupt:
        say("Stopped. Serve again to go on where the study is.")


def _print_links(links: "Links") -> None:
    for name, link in links.workers.items():
        if name in links.lists:
            say(f"Word list:  {link}")
        elif name not in links.advice:
            say(f"Workers:    {link}")
    for name, advice in links.advice.items():
        say(f"Workers:    {advice}")
        if name in links.workers:
            say(f"            {links.workers[name]}")
    for link in links.projectors.values():
        say(f"Projector:  {link}")
    say(f"Researcher: {links.researcher}")
    if links.warning:
        say(links.warning)
    say("Keep the researcher's link to yourself. Ctrl+C stops the server and loses nothing.")

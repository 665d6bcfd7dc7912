"""The command that has a sample of real-world documents labelled, and prints the gain."""

from __future__ import annotations

import webbrowser
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import crowdclean
from crowdclean.cli.options import Database, FreePort, Host, Model, Name
from crowdclean.cli.printing import say
from crowdclean.cli.signals import treat_sigterm_as_ctrl_c
from crowdclean.core.errors import SettingsError

if TYPE_CHECKING:
    from crowdclean.analysis.snapshot import Snapshot
    from crowdclean.storage import StoredStudy


def label(
    name: Name,
    model: Model = None,
    against: Annotated[
        str | None,
        Option(
            help='The model to beat: any that --model takes, original, or "threshold reset".',
            show_default="the fitted model if there is one, or else uncleaned",
        ),
    ] = None,
    documents: Annotated[
        int | None, Option(min=1, max=5000, help="The size of the sample.", show_default="50")
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, max=15, help="People who label each document.", show_default="1")
    ] = None,
    more: Annotated[
        bool, Option("--more", help="Double the sample of a finished labelling.")
    ] = False,
    simulate: Annotated[
        Path | None,
        Option(metavar="FILE", help="Simulate the labellers, from these documents with labels."),
    ] = None,
    error: Annotated[
        float | None,
        Option(min=0, max=1, help="How often a simulated labeller errs.", show_default="0"),
    ] = None,
    model_workers: Annotated[
        bool, Option("--model-workers", help="Send the documents to the study's chat model.")
    ] = False,
    port: FreePort = None,
    host: Host = "127.0.0.1",
    browser: Annotated[bool, Option(help="Open the link in a browser.")] = True,
    db: Database = None,
) -> None:
    """Label some unlabelled documents on which two models differ, and see which is more accurate.

    Labellers see neither model's answer. Run it again to go on, or to print the result.
    """
    from crowdclean.analysis.labelling.outcomes import find_outcome
    from crowdclean.analysis.labelling.starting import Request, start_labelling
    from crowdclean.simulation.labellers import ask_model_workers, simulate_labelling

    if simulate and model_workers:
        raise SettingsError("Give either --simulate or --model-workers, and not both.")
    if error is not None and not simulate:
        raise SettingsError("--error is for simulated labellers. Add --simulate FILE.")

    snapshot = crowdclean.open_results(name, db=db).snapshot
    request = Request(model, against, documents, workers, more)
    if simulate:
        labelling = simulate_labelling(snapshot, request, simulate, error or 0.0)
    elif model_workers:
        labelling = ask_model_workers(snapshot, request)
    else:
        labelling = start_labelling(snapshot, request)

    _print_outcome(snapshot, labelling)
    if not labelling.simulated and not find_outcome(snapshot, labelling.name).is_finished:
        _collect(snapshot, labelling, host, port, open_browser=browser)


def _print_outcome(snapshot: Snapshot, labelling: StoredStudy) -> None:
    from crowdclean.analysis.labelling.outcomes import find_outcome
    from crowdclean.analysis.labelling.sentences import describe_outcome

    say(f"{snapshot.title}, labelled in {labelling.name}:")
    say("\n".join(describe_outcome(snapshot, find_outcome(snapshot, labelling.name))))


def _collect(
    snapshot: Snapshot, labelling: StoredStudy, host: str, port: int | None, *, open_browser: bool
) -> None:
    """Serve the labelling until it is finished, unless a server on the database does so already."""
    from crowdclean.web.addresses import open_in_browser
    from crowdclean.web.collecting_labels import collect_labels, find_running_server

    if server_url := find_running_server(snapshot.study, labelling):
        link = _hand_out(labelling, server_url)
        say("Your running server takes the labels. Run this again for the result.")
        if open_browser:
            webbrowser.open(link)
        return

    def announce(server_url: str) -> None:
        link = _hand_out(labelling, server_url)
        say("The result will appear here. Ctrl+C stops the server and loses nothing.")
        if open_browser:
            open_in_browser(link)

    treat_sigterm_as_ctrl_c()
    conclude = partial(_print_outcome, snapshot, labelling)
    try:
        collect_labels(snapshot, labelling, host, port, on_ready=announce, on_finished=conclude)
    except KeyboardInterrupt:
        say("Stopped. Run this again, without --more, to go on or to see the result.")


def _hand_out(labelling: StoredStudy, server_url: str) -> str:
    """Print the team's link and the participants', and return the team's."""
    from crowdclean.recruitment.invitations import make_invitation, remember_server_url
    from crowdclean.runner.labelling import TEAM, ResultPlace

    remember_server_url(labelling, server_url)
    link = make_invitation(labelling, server_url).link
    own_link = f"{link}&{TEAM}={ResultPlace.COMMAND}"
    say(f"Label here, alone or with colleagues: {own_link}")
    say(f"For participants, with a consent form and a completion code: {link}")
    return own_link

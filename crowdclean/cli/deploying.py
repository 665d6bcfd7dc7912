"""Commands that serve a study's model."""

import os
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated

from typer import Option

import crowdclean
from crowdclean.cli.options import Database, Host, Model, Name, Port, WebProcesses, find_study
from crowdclean.cli.printing import print_table, say
from crowdclean.cli.signals import treat_sigterm_as_ctrl_c

if TYPE_CHECKING:
    from crowdclean.web.deploying import Deployment


def deploy(
    name: Name,
    port: Port = 8000,
    model: Model = None,
    version: Annotated[
        int | None, Option(min=1, help="Serve this earlier version instead.", show_default=False)
    ] = None,
    keep_hours: Annotated[
        float | None,
        Option(
            help="How long a caller's document waits for feedback. With 0, none is stored.",
            show_default="as last time, at first 24",
        ),
    ] = None,
    keep_feedback_days: Annotated[
        float | None,
        Option(
            help="How long a document with feedback is kept.",
            show_default="as last time, at first 30",
        ),
    ] = None,
    host: Host = "127.0.0.1",
    web_processes: WebProcesses = 1,
    db: Database = None,
) -> None:
    """Serve a model over HTTP: predictions with their explanations, and feedback on them.

    Callers need the token in CROWDCLEAN_TOKEN. If that is not set, one is made and printed.
    """
    treat_sigterm_as_ctrl_c()
    try:
        crowdclean.deploy(
            name,
            model=model,
            version=version,
            db=db,
            host=host,
            port=port,
            web_processes=web_processes,
            keep_hours=keep_hours,
            keep_feedback_days=keep_feedback_days,
            on_ready=_print_deployment,
        )
    except KeyboardInterrupt:
        say("Stopped. The ids that were given out stay good for feedback when you deploy again.")


def versions(name: Name, db: Database = None) -> None:
    """List the versions that deploy has stored, with how much each was used."""
    study = find_study(name, db)
    with study.read() as transaction:
        stored = transaction.versions.find()
        n_predictions = transaction.served.count_predictions()
        n_with_feedback = transaction.served.count_predictions(with_feedback=True)
    if not stored:
        say(f"{study.name} has no version yet. To store and serve one: crowdclean deploy {name}")
        return

    rows = []
    for version in stored:
        day = datetime.fromtimestamp(version.stored_at, UTC).strftime("%Y-%m-%d %H:%M")
        n_used = [counts.get(version.number, 0) for counts in (n_predictions, n_with_feedback)]
        row = [version.number, version.model, day, len(version.decisions.vetoed), *n_used]
        rows.append(list(map(str, row)))
    columns = ["version", "model", "stored (UTC)", "vetoed", "predictions", "with feedback"]
    tag = f" ({study.crowd_tag})" if study.crowd_tag else ""
    print_table(f"The versions of {study.name}{tag}", columns, rows)


def _print_deployment(deployment: "Deployment") -> None:
    from crowdclean.web.deploying import TOKEN_VARIABLE

    is_given = TOKEN_VARIABLE in os.environ
    say(f"Model:     {deployment.model}")
    say(f"Limits:    {deployment.limits}")
    say(f"Documents: {deployment.retention}")
    say(f"Token:     {f'as in {TOKEN_VARIABLE}' if is_given else deployment.token}")
    say(f"Serving:   {deployment.url}")
    say("POST /predict and /feedback, as /openapi.json describes. Ctrl+C stops the server.")

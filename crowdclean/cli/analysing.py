"""Commands that turn a stored study into files."""

from pathlib import Path
from typing import Annotated

from typer import Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Name
from crowdclean.cli.printing import say


def report(
    name: Name,
    out: Annotated[Path, Option(help="The HTML file, or a folder for it.")] = Path("report.html"),
    db: Database = None,
) -> None:
    """Write one self-contained HTML report."""
    results = crowdclean.open_results(name, db=db)
    if out.is_dir() or not out.suffix:
        out = out / "report.html"
    results.report(out)
    say(results.answer.headline)
    say(f"Report: {out}")


def export(
    name: Name,
    out: Folder = Path("results"),
    key: Annotated[
        bool, Option("--key", help="Also write which participant is behind each pseudonym.")
    ] = False,
    free_text: Annotated[
        bool, Option("--free-text", help="Also write typed answers, reasons and unlabelled texts.")
    ] = False,
    feedback: Annotated[
        bool, Option(help="Write a served model's feedback.csv, which holds callers' documents.")
    ] = True,
    db: Database = None,
) -> None:
    """Write the study's tables as CSV, in a folder that can be replayed.

    It can be published, except for feedback.csv and what --key and --free-text add.
    """
    from crowdclean.report.feedback import describe_feedback

    results = crowdclean.open_results(name, db=db)
    results.export(out, key=key, free_text=free_text, feedback=feedback)
    say(f"Tables of {results.snapshot.title}: {out}")
    if feedback and (note := describe_feedback(results.snapshot.study)):
        say(note)

"""Commands that turn a stored study into files."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Jobs, Name
from crowdclean.cli.outcome import write_outcome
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
    db: Database = None,
) -> None:
    """Write the study's tables as CSV, with a dictionary and a manifest."""
    results = crowdclean.open_results(name, db=db)
    results.export(out, key=key)
    say(f"Tables of {results.snapshot.title}: {out}")


def chart(
    names: Annotated[list[str], Argument(help="One study, or several to lay over each other.")],
    out: Annotated[Path, Option(help="An .svg, .pdf or .png file.")] = Path("curves.svg"),
    metric: Annotated[
        str, Option(help="accuracy, balanced_accuracy, macro_f1, auc or share:<class>.")
    ] = "accuracy",
    x: Annotated[str, Option(help="round or minutes.")] = "round",
    db: Database = None,
) -> None:
    """Draw the curves for a paper."""
    first, *others = [crowdclean.open_results(name, db=db) for name in names]
    first.chart(metric, x=x, beside=others).save(out)
    say(f"Chart: {out}")


def replay(
    name: Name,
    out: Folder = Path("results/replay"),
    effect: Annotated[str | None, Option(help="remove or focus, for every arm.")] = None,
    aggregate: Annotated[str | None, Option(help="majority or dawid-skene, for every arm.")] = None,
    embeddings: Annotated[str | None, Option(help="With focus: a model's name or folder.")] = None,
    db: Database = None,
    jobs: Jobs = None,
) -> None:
    """Train every model again from the stored votes; with other settings, as a re-analysis."""
    options = {"effect": effect, "aggregate": aggregate, "embeddings": embeddings}
    changes = {key: value for key, value in options.items() if value}
    results = crowdclean.open_results(name, db=db)
    write_outcome(results.replay(jobs=jobs, **changes), out)

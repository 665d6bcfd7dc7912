"""Commands that turn a stored study into files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Jobs, Name
from crowdclean.cli.printing import print_results, say

if TYPE_CHECKING:
    from crowdclean.report.results import Results


def report(
    name: Name,
    out: Annotated[Path, Option(help="The HTML file, or a folder for it.")] = Path("report.html"),
    db: Database = None,
) -> None:
    """Write one self-contained HTML report."""
    results = crowdclean.open_results(name, db=db)
    path = results.report(out if out.suffix and not out.is_dir() else out / "report.html")
    say(results.answer.headline)
    say(f"Report: {path}")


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
    say(f"Tables of {results.snapshot.title}: {results.export(out, key=key)}")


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
    first, *others = (crowdclean.open_results(name, db=db) for name in names)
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
    """Grow every model again from the stored votes; with other settings, as a re-analysis."""
    changes = {"effect": effect, "aggregate": aggregate, "embeddings": embeddings}
    results = crowdclean.open_results(name, db=db)
    write_results(
        results.replay(jobs=jobs, **{key: value for key, value in changes.items() if value}), out
    )


def write_results(results: "Results", out: Path) -> None:
    print_results(results)
    results.export(out)
    results.chart().save(out / "curves.svg")
    say(f"\nTables and chart: {out}\nReport: {results.report(out / 'report.html')}")

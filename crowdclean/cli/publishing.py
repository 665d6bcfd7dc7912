"""Commands that make a paper's figure, tables and methods paragraph."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import crowdclean
from crowdclean.cli.options import Database, Folder, Name
from crowdclean.cli.printing import say

_METRICS = (
    "accuracy, balanced_accuracy, macro_f1, auc, share:<class>, answers, or an outcome in "
    "outcomes.csv."
)

Metric = Annotated[str | None, Option(help=_METRICS, show_default="accuracy, or answers")]
XAxis = Annotated[str | None, Option(help="round or minutes.", show_default="round")]
Splits = Annotated[
    list[str] | None, Option("--split", help="A split that gets a panel. Repeat it for more.")
]
Columns = Annotated[int | None, Option(help="The number of panels in a row.")]
Title = Annotated[str | None, Option(help='Your own title. Tags such as "simulated" stay.')]
AxisTitle = Annotated[str | None, Option(help="Your own title for this axis.")]
YRange = Annotated[
    tuple[float, float] | None, Option(metavar="LOW HIGH", help="The y axis, such as 0.5 1.")
]
Size = Annotated[float | None, Option(metavar="MM", help="Of the whole figure on paper.")]


def chart(
    names: Annotated[list[str], Argument(help="One study, or several to lay over each other.")],
    out: Annotated[Path, Option(help="An .svg, .pdf or .png file.")] = Path("curves.svg"),
    metric: Metric = None,
    x: XAxis = None,
    splits: Splits = None,
    columns: Columns = None,
    title: Title = None,
    x_title: AxisTitle = None,
    y_title: AxisTitle = None,
    y_range: YRange = None,
    width: Size = None,
    height: Size = None,
    db: Database = None,
) -> None:
    """Draw the curves, or what workers answered, for a paper."""
    options = _select_given(metric=metric, x=x, splits=splits, columns=columns, title=title)
    options |= _select_given(x_title=x_title, y_title=y_title, y_range=y_range)
    options |= _select_given(width=width, height=height)
    first, *others = [crowdclean.open_results(name, db=db) for name in names]
    first.chart(beside=others, **options).save(out)
    say(f"Chart: {out}")


def paper(
    name: Name,
    out: Folder = Path("paper"),
    metric: Metric = None,
    splits: Splits = None,
    title: Title = None,
    y_range: YRange = None,
    width: Size = None,
    height: Size = None,
    db: Database = None,
) -> None:
    """Write a methods paragraph, tables as LaTeX, and a figure for one column."""
    options = _select_given(metric=metric, splits=splits, title=title, y_range=y_range)
    options |= _select_given(width=width, height=height)
    crowdclean.open_results(name, db=db).paper(out, **options)
    say((out / "methods.txt").read_text(encoding="utf-8"))
    say(f"Methods, tables and figure: {out}")


def _select_given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, [])}

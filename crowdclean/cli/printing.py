"""Progress bars and tables for the terminal. Users' text is never read as markup or as control codes."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crowdclean.report.results import Results


def clean(text: object) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", str(text))


def say(text: object = "") -> None:
    print(clean(text), flush=True)


@contextmanager
def show_progress(what: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (what, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as progress:
        task = progress.add_task(what, total=None)
        yield lambda done, total: progress.update(task, completed=done, total=total)


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(
        *(Column(Text(clean(name)), overflow="fold") for name in columns),
        box=box.SIMPLE_HEAD,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*(Text(clean(cell)) for cell in row))
    say(title)
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(table)


def print_results(results: "Results") -> None:
    """The table of rounds against gold, and the answer."""
    settings = results.snapshot.settings
    main, splits = settings.main_split, settings.splits
    top = max(results.snapshot.classes, key=list(results.snapshot.labels[main].values()).count)
    measures = [*((split, "accuracy") for split in splits), (main, "auc"), (main, f"share:{top}")]

    def write(values: dict[tuple[str, str], float]) -> list[str]:
        return [
            format(values[key], ".3f" if key[1] == "auc" else ".1%") if key in values else ""
            for key in measures
        ]

    def by_measure(table: Any, column: str) -> dict[tuple[str, str], float]:
        return dict(table.set_index(["split", "metric"])[column].items())

    rows = []
    for (arm, round), table in results.curves.groupby(["arm", "round"], sort=False):
        mark = "" if table["finished"].all() else " (unfinished)"
        rows.append([arm, f"{round}{mark}", table["n"].iloc[0], *write(by_measure(table, "mean"))])
    rows += [
        [f"gold: {name}", "", "", *write(by_measure(table, "value"))]
        for name, table in results.gold.groupby("name", sort=False)
    ]
    columns = [
        "arm",
        "round",
        "models",
        *(f"{split} accuracy" for split in splits),
        f"{main} AUC",
        f"{main} called {top}",
    ]
    print_table(results.snapshot.title, columns, rows)
    say(results.answer)

"""Lines, tables and progress bars for the terminal.

Text from users and workers is never read as markup or as control codes.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_CONTROL_CODES = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # All but the tab and the newline.
_WIDTH_WHEN_PIPED = 200


def say(text: object) -> None:
    """Print a line at once, even into a pipe."""
    print(_replace_control_codes(text), flush=True)


def print_csv(table: "pd.DataFrame") -> None:
    """Print a table as CSV that is safe to open in a spreadsheet."""
    from crowdclean.report.export import format_csv

    say(format_csv(table).rstrip("\n"))


def print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a title, and under it a table whose columns line up."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    # Rich reads a plain string as markup, but leaves a Text as it is.
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for name in columns:
        table.add_column(Text(_replace_control_codes(name)), overflow="fold")
    for row in rows:
        cells = [Text(_replace_control_codes(cell)) for cell in row]
        table.add_row(*cells)

    console = Console()
    if not console.is_terminal:
        console = Console(width=_WIDTH_WHEN_PIPED)
    say(title)
    console.print(table)


@contextmanager
def show_progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a progress bar on standard error while the block runs, if that is a terminal.

    The bar appears with the first step. Until then there is only the label, because preparing a
    study may show bars of its own, and two at once would overwrite each other.

    Yields:
        A function to call with the number of steps done and the number in all.
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    progress = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    bar = progress.add_task(label, total=None)

    def update(n_done: int, n_total: int) -> None:
        progress.update(bar, completed=n_done, total=n_total)
        progress.start()  # This does nothing once the bar is there.

    if console.is_terminal:
        console.print(f"{label}...", markup=False, highlight=False)
    try:
        yield update
    finally:
        progress.stop()


def _replace_control_codes(text: object) -> str:
    return _CONTROL_CODES.sub("\N{REPLACEMENT CHARACTER}", str(text))

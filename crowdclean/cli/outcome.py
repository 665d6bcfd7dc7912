"""How a simulation or a replay ends: a summary in the terminal, and files in a folder."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crowdclean.cli.printing import print_table, say

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.analysis.snapshot import Snapshot
    from crowdclean.report.results import Results

logger = logging.getLogger(__name__)


class _ScoreColumn(NamedTuple):
    heading: str
    split: str
    metric: str
    number_format: str = ".1%"


def write_outcome(results: Results, folder: Path) -> None:
    """Print the main scores and the conclusion, and write the tables, the chart and the report."""
    from crowdclean.report.drawing import prepare_to_draw

    prepare_to_draw()
    _print_scores(results)
    say(results.answer)
    with _skip_warnings_of(results.answer.caveats):
        results.export(folder)
        report = results.report(folder / "report.html")
    has_chart = _save_chart(results, folder / "curves.svg")
    contents = "Tables and chart" if has_chart else "Tables"
    say(f"\n{contents}: {folder}\nReport: {report}")


@contextmanager
def _skip_warnings_of(printed: Sequence[str]) -> Iterator[None]:
    """Training a model again warns of some caveats, which the conclusion has just given."""

    def is_new(record: logging.LogRecord) -> bool:
        return not record.getMessage().endswith(tuple(printed))

    handlers = list(logging.getLogger().handlers)
    for handler in handlers:
        handler.addFilter(is_new)
    try:
        yield
    finally:
        for handler in handlers:
            handler.removeFilter(is_new)


def _save_chart(results: Results, file: Path) -> bool:
    """Save the curves, and return whether they could be drawn."""
    from crowdclean.report.drawing import ChartError

    try:
        results.chart("accuracy").save(file)
    except ChartError as error:
        file.unlink(missing_ok=True)  # An earlier run's chart would pass for this one's.
        logger.warning("%s is missing. %s", file, error)
        return False
    return True


def _print_scores(results: Results) -> None:
    """Print a row for each arm and round, and then for each gold standard and baseline."""
    columns = _choose_columns(results.snapshot)
    rows = []
    for (arm, round), scores in results.curves.groupby(["arm", "round"], sort=False):
        round_label = str(round)
        if not scores["finished"].all():
            round_label += " (unfinished)"
        n_models = scores["n"].iloc[0]
        rows.append([arm, round_label, n_models, *_write_cells(scores, "mean", columns)])
    for name, scores in results.gold.groupby("name", sort=False):
        rows.append([f"gold: {name}", "", "", *_write_cells(scores, "value", columns)])
    for name, scores in results.baselines.groupby("name", sort=False):
        rows.append([f"no crowd: {name}", "", "", *_write_cells(scores, "value", columns)])

    headings = [column.heading for column in columns]
    print_table(results.snapshot.title, ["arm", "round", "models", *headings], rows)


def _choose_columns(snapshot: Snapshot) -> list[_ScoreColumn]:
    """Choose accuracy on every split, and two figures that tell a gain from a shift in bias."""
    columns = []
    for split in snapshot.settings.splits:
        columns.append(_ScoreColumn(f"{split} accuracy", split, "accuracy"))

    main = snapshot.settings.main_split
    class_sizes = Counter(snapshot.labels[main].values())
    largest = max(snapshot.classes, key=lambda name: class_sizes[name])
    columns.append(_ScoreColumn(f"{main} AUC", main, "auc", ".3f"))
    columns.append(_ScoreColumn(f"{main} called {largest}", main, f"share:{largest}"))
    return columns


def _write_cells(scores: pd.DataFrame, field: str, columns: list[_ScoreColumn]) -> list[str]:
    """Write one field of a table by split and metric. A score that it lacks is left blank."""
    values = scores.set_index(["split", "metric"])[field].to_dict()
    cells = []
    for column in columns:
        value = values.get((column.split, column.metric))
        if value is None:
            cells.append("")
        else:
            cells.append(format(value, column.number_format))
    return cells

"""How a simulation or a replay ends: a summary in the terminal, and files in a folder."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from crowdclean.cli.printing import print_table, say

if TYPE_CHECKING:
    import pandas as pd

    from crowdclean.analysis.snapshot import Snapshot
    from crowdclean.report.results import Results


class _ScoreColumn(NamedTuple):
    heading: str
    split: str
    metric: str
    number_format: str = ".1%"


def write_outcome(results: Results, folder: Path) -> None:
    """Print the main scores and the conclusion, and write the tables, the chart and the report."""
    _print_scores(results)
    say(results.answer)
    results.export(folder)
    results.chart().save(folder / "curves.svg")
    report = results.report(folder / "report.html")
    say(f"\nTables and chart: {folder}\nReport: {report}")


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

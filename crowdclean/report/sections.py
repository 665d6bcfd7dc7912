"""What the sections on a study's outcome and its curves show."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.comparisons import tabulate_comparisons
from crowdclean.analysis.conclusion import Conclusion, write_conclusion
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.chart import PanelChart
from crowdclean.report.curves_chart import draw_curves, order_splits
from crowdclean.report.gain_sections import GainsSection, describe_gains
from crowdclean.report.rows import Row, list_rows


@dataclass(frozen=True)
class Overview:
    """A study's outcome.

    Attributes:
        conclusion: The result in sentences.
        tables: The task kind's own tables by name, for its `summary.html`.
        gains: What labelled samples say of its models, if there are any.
    """

    conclusion: Conclusion
    tables: dict[str, list[Row]]
    gains: GainsSection | None


@dataclass(frozen=True)
class CurvesSection:
    """One metric over the rounds, as a chart and as tables.

    Attributes:
        metric: The metric's key, such as "macro_f1".
        chart: Its curves.
        splits: The splits that allow the metric, in the order of the chart's panels.
        rounds: The rows of the `curves` table, by arm and round, and then by split.
        gold: The gold standards' scores, by name and then by split.
        baselines: The baselines' scores, likewise.
        comparisons: The rows of the `comparisons` table, by split.
    """

    metric: str
    chart: PanelChart
    splits: list[str]
    rounds: dict[tuple[str, int], dict[str, Row]]
    gold: dict[str, dict[str, float]]
    baselines: dict[str, dict[str, float]]
    comparisons: dict[str, list[Row]]


def describe_overview(snapshot: Snapshot) -> Overview:
    """Return the study's outcome, with which the report and the dashboard open."""
    own_tables = snapshot.task_kind.tabulate(SnapshotEvidence(snapshot))
    return Overview(
        conclusion=write_conclusion(snapshot),
        tables={name: list_rows(table) for name, table in own_tables.items()},
        gains=describe_gains(snapshot),
    )


def describe_curves(
    snapshot: Snapshot, metric: str, x: str = "round", others: Sequence[Snapshot] = ()
) -> CurvesSection:
    """Return the section on one metric. Other studies appear in its chart, not in its tables."""
    chart = draw_curves([snapshot, *others], metric, x)
    comparisons = {}
    for split in order_splits([snapshot]):
        if metric in snapshot.list_metrics(split):
            comparisons[split] = list_rows(tabulate_comparisons(snapshot, split, metric))
    return CurvesSection(
        metric=metric,
        chart=chart,
        splits=list(comparisons),
        rounds=_group_rounds(snapshot, metric),
        gold=_group_scores(tabulate_gold(snapshot), metric),
        baselines=_group_scores(tabulate_baselines(snapshot), metric),
        comparisons=comparisons,
    )


def _group_rounds(snapshot: Snapshot, metric: str) -> dict[tuple[str, int], dict[str, Row]]:
    rounds: dict[tuple[str, int], dict[str, Row]] = {}
    for row in list_rows(tabulate_curves(snapshot, [metric])):
        by_split = rounds.setdefault((row["arm"], row["round"]), {})
        by_split[row["split"]] = row
    return rounds


def _group_scores(table: pd.DataFrame, metric: str) -> dict[str, dict[str, float]]:
    scores: dict[str, dict[str, float]] = {}
    for row in list_rows(table):
        if row["metric"] == metric:
            by_split = scores.setdefault(row["name"], {})
            by_split[row["split"]] = row["value"]
    return scores

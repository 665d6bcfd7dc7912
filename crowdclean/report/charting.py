"""Choosing the chart that a researcher asks for by name."""

from collections.abc import Sequence

from crowdclean.core.documents import TEST
from crowdclean.core.errors import SettingsError, require_choice
from crowdclean.report.arms_chart import ANSWERS, draw_answers, draw_outcome
from crowdclean.report.chart import PanelChart
from crowdclean.report.curves_chart import draw_curves
from crowdclean.report.result_tables import ResultTables


def draw_metric(
    studies: Sequence[ResultTables], metric: str | None, x: str, splits: Sequence[str]
) -> PanelChart:
    """Return the chart of a model's metric, of the task's answers, or of a human outcome."""
    snapshots = [study.snapshot for study in studies]
    if metric is None:
        metric = "accuracy" if snapshots[0].task_kind.retrains else ANSWERS
    metrics = [name for snapshot in snapshots for name in snapshot.list_metrics(TEST)]
    if metric in metrics:
        return draw_curves(snapshots, metric, x, splits)

    outcomes = [study.outcomes for study in studies]
    known = [name for table in outcomes for name in table["outcome"]]
    require_choice("metric", metric, list(dict.fromkeys([*metrics, ANSWERS, *known])))
    if splits or x != "round":
        raise SettingsError(f"The chart of {metric!r} has no splits or rounds. Leave those out.")
    if metric == ANSWERS:
        return draw_answers(snapshots)
    return draw_outcome(snapshots, outcomes, metric)

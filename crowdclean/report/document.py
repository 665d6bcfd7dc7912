"""The report: one HTML file that needs no network and no script."""

from typing import Any

from crowdclean.analysis.global_view import (
    group_predictions,
    measure_dependence,
    measure_importances,
)
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.models.scoring import METRICS
from crowdclean.report import pages
from crowdclean.report.columns_chart import draw_columns
from crowdclean.report.curves_chart import draw_curves
from crowdclean.study.prepared import Trained


def render_report(snapshot: Snapshot, models: dict[str, Trained], consensus: Any) -> str:
    """`models` are those to describe as a whole, by their heading; `consensus` is the table of their scores."""
    metrics = [metric for metric in METRICS if metric in snapshot.list_metrics("test")]
    return pages.render(
        "report.html",
        snapshot,
        overview=pages.describe_overview(snapshot),
        curves=[pages.describe_curves(snapshot, metric) for metric in metrics],
        by_minutes=draw_curves([snapshot], x="minutes"),
        tree=pages.describe_tree(snapshot),
        models=pages.describe_models(snapshot, snapshot.scored),
        words=pages.describe_words(snapshot),
        workers=pages.describe_workers(snapshot),
        consensus=consensus.set_index(["arm", "split", "metric"])["value"].to_dict(),
        wholes={
            heading: _describe_whole(snapshot, heading, model) for heading, model in models.items()
        },
        link=lambda model: f"#model-{model.id}",
    )


def _describe_whole(snapshot: Snapshot, heading: str, model: Trained) -> dict[str, Any]:
    chart = None
    if snapshot.settings.data.table and len(importances := measure_importances(model)):
        chart = draw_columns(
            snapshot,
            importances,
            measure_dependence(model, importances["feature"].head(3).tolist()),
            heading,
        )
    return {"groups": group_predictions(model).to_dict("records"), "chart": chart}

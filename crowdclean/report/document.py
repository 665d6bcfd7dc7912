"""The report: one HTML file that needs no network and no script."""

from typing import Any

from crowdclean.analysis.prediction_groups import group_predictions
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.scoring import METRICS
from crowdclean.report import pages
from crowdclean.report.columns_chart import draw_columns
from crowdclean.report.curves_chart import draw_curves


def render_report(snapshot: Snapshot, models: dict[str, TrainedModel], consensus: Any) -> str:
    """`models` are those to describe as a whole, by their heading; `consensus` is the table of their scores."""
    metrics = [metric for metric in METRICS if metric in snapshot.list_metrics("test")]
    return pages.render(
        "report.html",
        snapshot,
        overview=pages.describe_overview(snapshot),
        curves=[pages.describe_curves(snapshot, metric) for metric in metrics],
        by_minutes=draw_curves([snapshot], x="minutes"),
        tree=pages.describe_tree(snapshot),
        models=pages.describe_models(snapshot, snapshot.all_scored),
        words=pages.describe_words(snapshot),
        workers=pages.describe_workers(snapshot),
        consensus=consensus.set_index(["arm", "split", "metric"])["value"].to_dict(),
        wholes={
            heading: _describe_whole(snapshot, heading, model) for heading, model in models.items()
        },
        link=lambda model: f"#model-{model.id}",
    )


def _describe_whole(snapshot: Snapshot, heading: str, model: TrainedModel) -> dict[str, Any]:
    chart = None
    if effects := model.learner.measure_feature_effects(model):
        chart = draw_columns(snapshot, effects.importances, effects.dependence, heading)
    return {"groups": group_predictions(model).to_dict("records"), "chart": chart}

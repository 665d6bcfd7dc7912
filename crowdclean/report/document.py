"""The report: one HTML file that needs no network and no script."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from crowdclean.analysis.events import tabulate_events
from crowdclean.analysis.prediction_groups import group_predictions
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.modalities.learner import TrainedModel
from crowdclean.models.scoring import METRICS
from crowdclean.report import model_sections, sections
from crowdclean.report.before_and_after import compare_explanations
from crowdclean.report.chart import PanelChart
from crowdclean.report.curves_chart import draw_curves
from crowdclean.report.drawing import ChartError, prepare_to_draw
from crowdclean.report.effects_chart import draw_effects
from crowdclean.report.evidence_section import ArmEvidence
from crowdclean.report.gallery import describe_gallery, share_pictures
from crowdclean.report.links import ReportLinks
from crowdclean.report.outcome_sections import describe_outcomes
from crowdclean.report.rendering import render_template
from crowdclean.report.rows import Row, list_rows
from crowdclean.report.shares import describe_shares
from crowdclean.report.shown_tasks import show_tasks_by_model
from crowdclean.report.word_sections import describe_words
from crowdclean.report.worker_sections import describe_workers

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class GlobalExplanation:
    """How a model predicts over many documents.

    This needs the trained model, so the dashboard, which never trains, does not show it.

    Attributes:
        heading: What the report calls the model.
        groups: Its predictions, in groups that rest on the same features.
        chart: Its features' effects, if the modality measures them.
    """

    heading: str
    groups: list[Row]
    chart: PanelChart | None


def render_report(
    snapshot: Snapshot,
    models: Mapping[str, TrainedModel],
    consensus: pd.DataFrame,
    evidence: Sequence[ArmEvidence],
) -> str:
    """Return the report's HTML. If a chart cannot be drawn, it says so, and a warning is logged.

    Args:
        snapshot: The study.
        models: The models to explain as a whole, by their headings.
        consensus: The `consensus` table of `Results`.
        evidence: What is known of each arm's consensus without labels.
    """
    prepare_to_draw()
    metrics = [metric for metric in METRICS if metric in snapshot.list_metrics(TEST)]
    accuracy, *other_metrics = [sections.describe_curves(snapshot, metric) for metric in metrics]
    explanations = [_explain_model(snapshot, heading, model) for heading, model in models.items()]
    chart_by_minutes = draw_curves([snapshot], x="minutes") if snapshot.is_timed else None
    html = render_template(
        "report.html",
        snapshot,
        overview=sections.describe_overview(snapshot),
        accuracy=accuracy,
        other_metrics=other_metrics,
        chart_by_minutes=chart_by_minutes,
        evidence=evidence,
        shares=describe_shares(snapshot),
        consensus_scores=consensus.set_index(["arm", "split", "metric"])["value"].to_dict(),
        words=describe_words(snapshot),
        cards=describe_gallery(snapshot),
        before_and_after=compare_explanations(snapshot, models),
        global_explanations=explanations,
        outcomes=describe_outcomes(snapshot),
        workers=describe_workers(snapshot),
        tree=model_sections.describe_tree(snapshot),
        model_sections=model_sections.describe_models(snapshot, snapshot.featured),
        work_by_model=show_tasks_by_model(snapshot),
        events=list_rows(tabulate_events(snapshot)),
        links=ReportLinks(),
    )
    charts = [explanation.chart for explanation in explanations if explanation.chart]
    if snapshot.task_kind.retrains:
        charts += [accuracy.chart, *(curves.chart for curves in other_metrics)]
        if chart_by_minutes:
            charts.append(chart_by_minutes)
    _warn_of_missing_charts(charts)
    return share_pictures(html)


def _explain_model(snapshot: Snapshot, heading: str, model: TrainedModel) -> GlobalExplanation:
    chart = None
    effects = model.learner.measure_feature_effects(model)
    if effects:
        chart = draw_effects(snapshot, effects, heading)
    groups = list_rows(group_predictions(model))
    return GlobalExplanation(heading, groups, chart)


def _warn_of_missing_charts(charts: Sequence[PanelChart]) -> None:
    drawings = [chart.drawn_panels for chart in charts]
    errors = [drawing for drawing in drawings if isinstance(drawing, ChartError)]
    if errors:
        message = "The report has all its text and tables, but lacks %d of its %d charts. %s"
        logger.warning(message, len(errors), len(charts), errors[0])

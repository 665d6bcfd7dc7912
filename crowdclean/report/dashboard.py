"""The dashboard's pages: the report's sections, one a page, with the study's state above them.

The web server calls these functions in another process, so they take and return plain values.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from urllib.parse import urlencode

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import require_choice
from crowdclean.report.chart import MEDIA_TYPES
from crowdclean.report.curves_chart import X_AXES, draw_curves
from crowdclean.report.model_sections import describe_models, describe_tree
from crowdclean.report.rendering import render_template
from crowdclean.report.sections import (
    describe_curves,
    describe_overview,
    describe_words,
    describe_workers,
)
from crowdclean.runner import measure_progress
from crowdclean.storage import ModelRecord, Store

# The values of each parameter in a URL's query.
Query: TypeAlias = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class _ChartChoices:
    """What the researcher chose in the form under the chart."""

    metric: str
    x: str
    beside: list[Snapshot]


def render_page(store: Store, name: str, page: str, query: Query, context: dict[str, Any]) -> str:
    """Return the HTML of one of the dashboard's pages.

    Args:
        store: The database.
        name: The study's name.
        page: "curves", "models", "words" or "workers".
        query: For the curves, `metric`, `x` and `beside`. For the models, `model` shows one.
        context: What only the web server knows: `root`, `icon`, `csrf_token` and `messages`.

    Raises:
        CrowdcleanError: The name or the query asks for something that does not exist.
    """
    snapshot = Snapshot(store.get_study(name))
    values = {"page": page, "link_to": _link_to_page, **context}
    template = f"dashboard_{page}.html"
    if page == "curves":
        values |= _describe_curves_page(store, snapshot, query)
    elif page == "models" and "model" in query:
        template = "dashboard_model.html"
        model = snapshot.find_model(query["model"][0])
        values["section"] = describe_models(snapshot, [model])[0]
    elif page == "models":
        values["tree"] = describe_tree(snapshot)
    elif page == "words":
        values["words"] = describe_words(snapshot)
    else:
        values["workers"] = describe_workers(snapshot)
    return render_template(template, snapshot, progress=measure_progress(snapshot.study), **values)


def render_chart(store: Store, name: str, form: str, query: Query) -> tuple[bytes, str]:
    """Return the chart of the curves page as an "svg", "pdf" or "png" file, and its media type."""
    snapshot = Snapshot(store.get_study(name))
    choices = _read_choices(store, snapshot, query)
    chart = draw_curves([snapshot, *choices.beside], choices.metric, choices.x)
    return chart.render(form), MEDIA_TYPES[form]


def _describe_curves_page(store: Store, snapshot: Snapshot, query: Query) -> dict[str, object]:
    choices = _read_choices(store, snapshot, query)
    return {
        "overview": describe_overview(snapshot),
        "curves": describe_curves(snapshot, choices.metric, choices.x, choices.beside),
        "x_axes": X_AXES,
        "chosen_x": choices.x,
        "other_studies": [name for name in store.list_names() if name != snapshot.study.name],
        "chosen_studies": query.get("beside", ()),
        "query_string": urlencode(query, doseq=True),
    }


def _read_choices(store: Store, snapshot: Snapshot, query: Query) -> _ChartChoices:
    metric = query.get("metric", ["accuracy"])[0]
    require_choice("metric", metric, snapshot.list_metrics(TEST))
    x = query.get("x", ["round"])[0]
    beside = [Snapshot(store.get_study(name)) for name in query.get("beside", ())]
    return _ChartChoices(metric, x, beside)


def _link_to_page(model: ModelRecord) -> str:
    return "models?" + urlencode({"model": model.name})

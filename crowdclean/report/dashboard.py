"""The dashboard's pages: the report's sections, one a page, with the study's state above them."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import urlencode

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import require_choice
from crowdclean.report import pages
from crowdclean.report.chart import FORMATS
from crowdclean.report.curves_chart import AXES, draw_curves
from crowdclean.runner import measure_progress
from crowdclean.storage import Store

Query = Mapping[str, Sequence[str]]


def render_page(store: Store, name: str, page: str, query: Query, context: dict[str, Any]) -> str:
    snapshot = Snapshot(store.get_study(name))
    match page:
        case "curves":
            metric, x, others = _read_choices(store, snapshot, query)
            context |= {
                "overview": pages.describe_overview(snapshot),
                "curves": pages.describe_curves(snapshot, metric, x, others),
                "axes": AXES,
                "x": x,
                "others": {
                    other: other in query.get("beside", ())
                    for other in store.list_names()
                    if other != name
                },
                "query": urlencode(query, doseq=True),
            }
        case "models" if "model" in query:
            context["about"] = pages.describe_models(
                snapshot, [snapshot.find_model(query["model"][0])]
            )[0]
        case "models":
            context["tree"] = pages.describe_tree(snapshot)
        case "words":
            context["words"] = pages.describe_words(snapshot)
        case "workers":
            context["workers"] = pages.describe_workers(snapshot)
    context |= {"page": page, "progress": measure_progress(snapshot.study)}
    return pages.render(
        "dashboard.html",
        snapshot,
        link=lambda model: f"models?{urlencode({'model': model.name})}",
        **context,
    )


def render_chart(store: Store, name: str, form: str, query: Query) -> tuple[bytes, str]:
    snapshot = Snapshot(store.get_study(name))
    metric, x, others = _read_choices(store, snapshot, query)
    return draw_curves([snapshot, *others], metric, x).render(form), FORMATS[form]


def _read_choices(
    store: Store, snapshot: Snapshot, query: Query
) -> tuple[str, str, list[Snapshot]]:
    metric = query.get("metric", ["accuracy"])[0]
    require_choice("metric", metric, snapshot.list_metrics("test"))
    return (
        metric,
        query.get("x", ["round"])[0],
        [Snapshot(store.get_study(other)) for other in query.get("beside", ())],
    )

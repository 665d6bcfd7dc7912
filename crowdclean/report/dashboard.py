"""The dashboard's pages of results: the report's sections, and a page for each thing in them.

The web server calls these functions in another process, so they take and return plain values.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias
from urllib.parse import urlencode

from crowdclean.analysis.events import tabulate_events
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import require_choice
from crowdclean.report import sections
from crowdclean.report.chart import MEDIA_TYPES
from crowdclean.report.curves_chart import X_AXES, draw_curves
from crowdclean.report.drawing import ChartError
from crowdclean.report.evidence_section import describe_stored_evidence
from crowdclean.report.gallery import describe_gallery
from crowdclean.report.links import DashboardLinks
from crowdclean.report.lookup import look_up
from crowdclean.report.model_sections import describe_models, describe_tree
from crowdclean.report.outcome_sections import describe_outcomes
from crowdclean.report.projected_curve import draw_projected_curve
from crowdclean.report.rendering import render_template
from crowdclean.report.rows import list_rows
from crowdclean.report.shares import describe_shares
from crowdclean.report.shown_tasks import list_voters, show_tasks
from crowdclean.report.word_sections import describe_words
from crowdclean.report.worker_sections import describe_workers
from crowdclean.runner import measure_progress
from crowdclean.storage import ModelRecord, Store
from crowdclean.tasks import get_task_kind

# The values of each parameter in a URL's query.
Query: TypeAlias = Mapping[str, Sequence[str]]

# What a page's template is filled in with.
_Values: TypeAlias = dict[str, object]


@dataclass(frozen=True)
class _ChartChoices:
    """What the researcher chose in the form under the chart."""

    metric: str
    x: str
    beside: list[Snapshot]


def render_page(store: Store, name: str, page: str, query: Query, frame: dict[str, Any]) -> str:
    """Return the HTML of one of the dashboard's pages.

    Args:
        store: The database.
        name: The study's name.
        page: A key of `_PAGES`.
        query: For the curves, `metric`, `x` and `beside`. For the page of one `model`, `word` or
            `worker`, its name under that key.
        frame: What only the web server knows, as `templates/dashboard.html` lists it.

    Raises:
        CrowdcleanError: The name or the query asks for something that does not exist.
    """
    study = store.get_study(name)
    # Read first, the progress is never ahead of the results, so the page notices any news.
    progress = measure_progress(study)
    snapshot = Snapshot(study)
    values = _PAGES[page](snapshot, query)
    values |= {"study": study, "progress": progress, "links": DashboardLinks(frame["base"])}
    return render_template(f"dashboard_{page}.html", snapshot, **frame, **values)


def render_chart(store: Store, name: str, form: str, query: Query) -> tuple[bytes, str]:
    """Return the chart of the curves page as an "svg", "pdf" or "png" file, and its media type."""
    snapshot = Snapshot(store.get_study(name))
    choices = _read_choices(snapshot, query)
    chart = draw_curves([snapshot, *choices.beside], choices.metric, choices.x)
    return chart.render(form), MEDIA_TYPES[form]


def render_projected_curve(store: Store, name: str) -> tuple[str, bool]:
    """Return the HTML of the projector page's chart, and whether the chart could be drawn."""
    snapshot = Snapshot(store.get_study(name))
    chart = draw_projected_curve(snapshot)
    html = render_template("projected_curve.html", snapshot, chart=chart)
    return html, not isinstance(chart.drawn_panels, ChartError)


def _describe_curves(snapshot: Snapshot, query: Query) -> _Values:
    choices = _read_choices(snapshot, query)
    return {
        "overview": sections.describe_overview(snapshot),
        "curves": sections.describe_curves(snapshot, choices.metric, choices.x, choices.beside),
        "evidence": describe_stored_evidence(snapshot),
        "shares": describe_shares(snapshot) if snapshot.task_kind.retrains else None,
        "outcomes": describe_outcomes(snapshot),
        "x_axes": X_AXES,
        "chosen_x": choices.x,
        "other_studies": _list_other_curves(snapshot),
        "chosen_studies": query.get("beside", ()),
        "query_string": urlencode(query, doseq=True),
    }


def _list_other_curves(snapshot: Snapshot) -> list[str]:
    """Return the names of the database's other studies that have curves to lay beside these."""
    store = snapshot.study.store
    others = [store.get_study(name) for name in store.list_names() if name != snapshot.study.name]
    return [study.name for study in others if get_task_kind(study.settings).retrains]


def _read_choices(snapshot: Snapshot, query: Query) -> _ChartChoices:
    metric = query.get("metric", ["accuracy"])[0]
    require_choice("metric", metric, snapshot.list_metrics(TEST))
    x = query.get("x", ["round"])[0]
    beside = [Snapshot(snapshot.study.store.get_study(name)) for name in query.get("beside", ())]
    return _ChartChoices(metric, x, beside)


def _describe_models(snapshot: Snapshot, query: Query) -> _Values:
    return {"tree": describe_tree(snapshot)}


def _describe_model(snapshot: Snapshot, query: Query) -> _Values:
    model = _find_any_model(snapshot, query["model"][0].strip())
    section = None
    if model.id in snapshot.scores:
        (section,) = describe_models(snapshot, [model])
    work = show_tasks(snapshot, [task for task in snapshot.tasks if task.model_id == model.id])
    return {
        "model": model,
        "section": section,
        "children": describe_tree(snapshot).children.get(model.id, []),
        "work": work,
        "voters": list_voters(work),
    }


def _find_any_model(snapshot: Snapshot, name: str) -> ModelRecord:
    """Return a model even if it has no scores, because it may well have workers."""
    models: list[ModelRecord] = [*snapshot.models.values(), *snapshot.gold_models.values()]
    for model in models:
        if model.name == name:
            return model
    return snapshot.find_model(name)


def _describe_words(snapshot: Snapshot, query: Query) -> _Values:
    return {"words": describe_words(snapshot), "cards": describe_gallery(snapshot)}


def _describe_word(snapshot: Snapshot, query: Query) -> _Values:
    typed = query["word"][0].strip()
    return {"typed": typed, "lookup": look_up(snapshot, typed)}


def _describe_workers(snapshot: Snapshot, query: Query) -> _Values:
    return {"workers": describe_workers(snapshot)}


def _describe_worker(snapshot: Snapshot, query: Query) -> _Values:
    name = query["worker"][0]
    (worker,) = [worker for worker in snapshot.workers.values() if worker.name == name]
    (row,) = [row for row in describe_workers(snapshot).rows if row["worker"] == name]
    tasks = [task for task in snapshot.tasks if task.worker_id == worker.id]
    events = tabulate_events(snapshot)
    return {
        "worker": worker,
        "row": row,
        "all_work": show_tasks(snapshot, tasks),
        "events": list_rows(events[events["worker"] == name]),
    }


def _describe_history(snapshot: Snapshot, query: Query) -> _Values:
    return {"events": list_rows(tabulate_events(snapshot))}


# Each page has the template `dashboard_<page>.html`.
_PAGES: dict[str, Callable[[Snapshot, Query], _Values]] = {
    "curves": _describe_curves,
    "models": _describe_models,
    "model": _describe_model,
    "words": _describe_words,
    "word": _describe_word,
    "workers": _describe_workers,
    "worker": _describe_worker,
    "history": _describe_history,
}

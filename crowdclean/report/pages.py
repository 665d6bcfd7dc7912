"""What each section of the report and the dashboard shows, ready for its template."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2
import pandas as pd
from markupsafe import Markup

from crowdclean.analysis import curves, tables, words, workers
from crowdclean.analysis.conclusion import write_conclusion
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import name_split, write_p
from crowdclean.core.templates import load_templates
from crowdclean.explainers.display import show_explanation
from crowdclean.models.scoring import name_metric
from crowdclean.report.chart import Chart
from crowdclean.report.curves_chart import draw_curves
from crowdclean.report.shares_chart import draw_shares
from crowdclean.settings import Wording
from crowdclean.storage import ArmModel, ModelRecord


def describe_overview(snapshot: Snapshot) -> dict[str, Any]:
    """Return the conclusion, the task kind's own tables, and the chart of the classes' shares."""
    own_tables = snapshot.task_kind.tabulate(SnapshotEvidence(snapshot))
    return {
        "answer": write_conclusion(snapshot),
        "tables": {name: _rows(table) for name, table in own_tables.items()},
        "shares": draw_shares(snapshot),
    }


def describe_curves(
    snapshot: Snapshot, metric: str, x: str = "round", others: Sequence[Snapshot] = ()
) -> dict[str, Any]:
    """One metric: its chart, and the same figures as tables."""
    chart = draw_curves([snapshot, *others], metric, x)
    gold = curves.tabulate_gold(snapshot)
    splits = [
        split
        for split in [*snapshot.settings.splits[1:], "test"]
        if metric in snapshot.list_metrics(split)
    ]
    by_round: dict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    for row in _rows(curves.tabulate_curves(snapshot, [metric])):
        by_round[row["arm"], row["round"]][row["split"]] = row
    by_gold: dict[str, dict[str, float]] = defaultdict(dict)
    for row in _rows(gold[gold["metric"] == metric]):
        by_gold[row["name"]][row["split"]] = row["value"]
    comparisons = {
        split: _rows(curves.tabulate_comparisons(snapshot, split, metric)) for split in splits
    }
    return {
        "metric": metric,
        "chart": chart,
        "splits": splits,
        "rounds": by_round,
        "gold": by_gold,
        "comparisons": comparisons,
    }


def describe_tree(snapshot: Snapshot) -> dict[str, Any]:
    children: dict[int | None, list[ModelRecord]] = defaultdict(list)
    for model in snapshot.models.values():
        children[model.parent_id].append(model)
    roots: list[ModelRecord] = sorted(children[None], key=lambda model: model.id)
    roots += sorted(snapshot.gold_models.values(), key=lambda model: model.id)
    return {"roots": roots, "children": children}


def describe_models(snapshot: Snapshot, models: Sequence[ModelRecord]) -> list[dict[str, Any]]:
    split, wording = snapshot.settings.main_split, Wording()
    root = snapshot.uncleaned
    summaries = snapshot.read_summaries([model.id for model in (*models, root) if model])
    with snapshot.study.read() as transaction:
        contents = transaction.documents.read_contents(
            split, (e.explanation.document_id for m in models for e in summaries[m.id].examples)
        )
    described = []
    for model in models:
        summary = summaries[model.id]
        path = _trace_path(snapshot, model)
        decisions = snapshot.decisions[model.id]
        old = snapshot.decisions[path[-2].id].vetoed if len(path) > 1 else []
        views = [
            show_explanation(
                each.explanation,
                contents[each.explanation.document_id],
                snapshot.modality,
                snapshot.classes,
                wording,
            )
            for each in summary.examples
        ]
        described.append(
            {
                "model": model,
                "path": path,
                "decisions": decisions,
                "old": old,
                "new": set(decisions.vetoed).difference(old),
                "confusion": tables.count_confusion(snapshot, model, split),
                "before": list(summaries[root.id].top_features) if root else [],
                "summary": summary,
                "examples": list(zip(summary.examples, views, strict=True)),
            }
        )
    return described


def _trace_path(snapshot: Snapshot, model: ModelRecord) -> list[ModelRecord]:
    """Return the models from the root of the tree to this one."""
    path = [model]
    while isinstance(model, ArmModel) and model.parent_id is not None:
        model = snapshot.models[model.parent_id]
        path.insert(0, model)
    return path


def describe_words(snapshot: Snapshot) -> dict[str, Any]:
    table = words.tabulate_words(snapshot)
    arms = {}
    for arm, own in table.groupby("arm", sort=False):
        ranked = own.dropna(subset="effect").sort_values("effect", ascending=False, kind="stable")
        helped = ranked[ranked["effect"] >= 0.0005]
        hurt = ranked[ranked["effect"] <= -0.0005][::-1]
        arms[arm] = {
            "shown": _rows(own.head(10)),
            "helped": _rows(helped.head(10)),
            "hurt": _rows(hurt.head(10)),
        }
    agreement = words.tabulate_agreement(snapshot, table)
    match = words.tabulate_gold_match(snapshot, table)
    return {"agreement": _rows(agreement), "match": _rows(match), "arms": arms}


def describe_workers(snapshot: Snapshot) -> dict[str, Any]:
    table = workers.tabulate_workers(snapshot)
    minutes = table[table["n_tasks"] > 0]["minutes"].median()
    return {"funnel": workers.count_funnel(snapshot), "minutes": minutes, "rows": _rows(table)}


def _rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    return list(table.to_dict("records"))


def render(template: str, snapshot: Snapshot, **context: Any) -> str:
    return (
        _load_templates()
        .get_template(f"report/templates/{template}")
        .render(snapshot=snapshot, settings=snapshot.settings, **context)
    )


@cache
def _load_templates() -> jinja2.Environment:
    environment = load_templates()
    environment.filters |= {
        "figure": _write_figure,
        "split": name_split,
        "metric": name_metric,
        "p": write_p,
        "svg": _embed_chart,
    }
    return environment


def _write_figure(value: Any, form: str = ".1%") -> str:
    if pd.isna(value):
        return "–"
    return f"{100 * value:+z.1f}".replace("-", "−") if form == "points" else format(value, form)


def _embed_chart(chart: Chart) -> Markup:
    return Markup(chart.render("svg").decode())  # Vega has escaped every text in it.

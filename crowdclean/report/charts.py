"""Vega-Lite charts, drawn without a browser: the same one for a page, a notebook and a paper."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import vl_convert

from crowdclean.analysis.answer import name_split
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold, tabulate_paths
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.errors import require_choice
from crowdclean.scoring import SHARE

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
AXES = {"round": "Round", "minutes": "Worker minutes in the arm"}
METRIC_NAMES = {
    "accuracy": "Accuracy",
    "balanced_accuracy": "Balanced accuracy",
    "macro_f1": "Macro F1",
    "auc": "AUC",
}

# Okabe and Ito's colours, which stay apart for colour-blind readers. Each arm has a shape as well.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#555555"]
_DASHES = [[7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [1, 6]]
_CONFIG = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#ececec",
        "domainColor": "#999",
    },
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 260},
    "title": {"fontSize": 13, "anchor": "start", "subtitleColor": "#555"},
}


@dataclass(frozen=True)
class Chart:
    """A chart that shows itself in a notebook. `spec` is plain Vega-Lite, which Altair can load and change."""

    spec: dict[str, Any]

    def render(self, form: str) -> bytes:
        require_choice("chart format", form, FORMATS)
        if form == "png":
            return vl_convert.vegalite_to_png(self.spec, scale=3, allowed_base_urls=[])
        if form == "pdf":
            return vl_convert.vegalite_to_pdf(self.spec, allowed_base_urls=[])
        return vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[]).encode()

    def save(self, path: str | Path) -> None:
        """Write it as SVG, PDF or PNG, by the path's ending."""
        Path(path).write_bytes(self.render(Path(path).suffix.lower().lstrip(".")))

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


def name_metric(metric: str) -> str:
    return METRIC_NAMES.get(metric) or f"Share predicted “{metric.removeprefix(SHARE)}”"


def draw_curves(snapshots: Sequence[Snapshot], metric: str = "accuracy", x: str = "round") -> Chart:
    """Each arm's mean and interval by round, each path faintly, and the gold lines; one panel a split."""
    require_choice(
        "metric", metric, [each for s in snapshots for each in s.list_metrics(s.settings.splits[0])]
    )
    require_choice("x axis", x, AXES)
    parts: dict[str, list[pd.DataFrame]] = {"curves": [], "paths": [], "gold": []}
    for snapshot in snapshots:
        prefix = f"{snapshot.study.name}: " if len(snapshots) > 1 else ""
        curves, gold = tabulate_curves(snapshot, [metric]), tabulate_gold(snapshot)
        paths = tabulate_paths(snapshot, metric).merge(curves[["arm", "round", "split", "minutes"]])
        # A band round one path would look like a claim about the arm.
        curves["banded"] = (curves["n_paths"] > 1) | (curves["round"] == 0)
        parts["curves"].append(curves.assign(arm=[prefix + arm for arm in curves["arm"]]))
        parts["paths"].append(paths.assign(arm=[prefix + arm for arm in paths["arm"]]))
        parts["gold"].append(
            gold.assign(name=[prefix + name for name in gold["name"]])[gold["metric"] == metric]
        )
    curves, paths, gold = (pd.concat(each) for each in parts.values())
    arms = {"field": "arm", "title": "Arm", "sort": list(curves["arm"].unique())}
    splits = list(
        dict.fromkeys(split for snapshot in snapshots for split in [*snapshot.settings.splits[1:], "test"])
    )
    panels = [
        _draw_panel(
            *(table[table["split"] == split] for table in (curves, paths, gold)),
            arms,
            list(gold["name"].unique()),
            x,
            metric,
        )
        | {"title": name_split(split).capitalize(), "width": 360, "height": 280}
        for split in splits
    ]
    notes = "Bands are 95% intervals; faint lines are first-round paths" + (
        "" if curves["finished"].all() else "; hollow points are unfinished"
    )
    return _finish(
        {"concat": panels, "columns": 2, "resolve": {"scale": {"y": "shared"}}},
        snapshots,
        name_metric(metric),
        notes,
    )


def _draw_panel(
    curves: pd.DataFrame,
    paths: pd.DataFrame,
    gold: pd.DataFrame,
    arms: dict[str, Any],
    golds: list[str],
    x: str,
    metric: str,
) -> dict[str, Any]:
    ticks = (
        {"values": sorted(set(curves["round"].tolist())), "format": "d"} if x == "round" else {"tickCount": 5}
    )
    across = {
        "field": x,
        "type": "quantitative",
        "title": AXES[x],
        "axis": {"grid": False, **ticks},
        "scale": {"nice": False, "padding": 10},
    }
    colour = arms | {"scale": {"range": _COLOURS}, "legend": {"symbolOpacity": 1, "symbolSize": 90}}

    def up(field: str) -> dict[str, Any]:
        axis = {"format": ".2f" if metric == "auc" else ".0%", "tickCount": 6}
        return {
            "field": field,
            "type": "quantitative",
            "title": name_metric(metric),
            "scale": {"zero": False},
            "axis": axis,
        }

    def layer(table: pd.DataFrame, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
        return {"data": _values(table), "mark": mark, "encoding": encoding}

    line = {"x": across, "y": up("mean"), "color": colour}
    point, shape = {"type": "point", "size": 70, "opacity": 1}, arms
    dashes = {
        "field": "name",
        "title": "Gold standard",
        "scale": {"domain": golds, "range": _DASHES},
        "legend": {"symbolSize": 700},
    }
    layers = [
        layer(
            curves[curves["banded"]],
            {"type": "area", "opacity": 0.14},
            **line | {"y": up("low"), "y2": {"field": "high"}},
        ),
        layer(paths, {"type": "line", "strokeWidth": 0.7, "opacity": 0.3}, **line, detail={"field": "path"}),
        layer(gold, {"type": "rule", "color": "#333", "strokeWidth": 1.3}, y=up("value"), strokeDash=dashes),
        layer(curves, {"type": "line", "strokeWidth": 2.5}, **line),
        layer(curves, point | {"filled": True}, **line, shape=shape),
        layer(
            curves[~curves["finished"].astype(bool)],
            point | {"filled": True, "color": "white", "size": 28},
            x=across,
            y=up("mean"),
        ),
    ]
    return {"layer": [each for each in layers if each["data"]["values"]] or layers[-1:]}


def draw_shares(snapshot: Snapshot) -> Chart:
    """Each class's share of the predictions in each round, as a grid so that it reads with twenty classes too."""
    split = snapshot.settings.main_split
    rows = [
        {"arm": "Truth", "round": "", "class": name, "share": float((snapshot.truth[split] == number).mean())}
        for number, name in enumerate(snapshot.classes)
    ]
    curves = tabulate_curves(snapshot, [SHARE + name for name in snapshot.classes])
    rows += [
        {"arm": row.arm, "round": row.round, "class": row.metric.removeprefix(SHARE), "share": row.mean}
        for row in curves[curves["split"] == split].itertuples()
    ]
    top = max(row["share"] for row in rows)
    place = {
        "x": {"field": "round", "type": "ordinal", "title": None, "axis": {"labelAngle": 0}},
        "y": {"field": "class", "title": None},
    }
    ink = {"condition": {"test": f"datum.share > {0.6 * top}", "value": "white"}, "value": "black"}
    cells = [
        {
            "mark": {"type": "rect", "stroke": "white"},
            "encoding": {
                "color": {
                    "field": "share",
                    "type": "quantitative",
                    "legend": None,
                    "scale": {"domain": [0, top], "range": ["#f3f8fc", "#004c78"]},
                }
            },
        },
        {
            "mark": {"type": "text", "fontSize": 11},
            "encoding": {"text": {"field": "share", "format": ".0%"}, "color": ink},
        },
    ]
    spec = {
        "data": {"values": rows},
        "facet": {
            "column": {
                "field": "arm",
                "title": None,
                "sort": list(dict.fromkeys(row["arm"] for row in rows)),
                "header": {"labelFontSize": 12},
            }
        },
        "spec": {"layer": cells, "encoding": place, "width": {"step": 42}, "height": {"step": 24}},
        "resolve": {"scale": {"x": "independent"}},
    }
    return _finish(spec, [snapshot], f"Share of predictions {name_split(split)}", "By arm and round")


def draw_columns(
    snapshot: Snapshot, importances: pd.DataFrame, dependence: pd.DataFrame, subject: str
) -> Chart:
    """A table model's permutation importances, and its partial dependence on the most important columns."""
    fall = {
        "field": "importance",
        "type": "quantitative",
        "title": "Accuracy lost when shuffled",
        "axis": {"format": ".0%", "tickCount": 4},
    }
    bars = {"x": fall, "y": {"field": "feature", "sort": None, "title": None}}
    panels: list[dict[str, Any]] = [
        {
            "data": _values(importances.head(10)),
            "mark": {"type": "bar", "color": _COLOURS[0]},
            "encoding": bars,
            "width": 170,
            "height": 170,
        }
    ]
    for (feature, numeric), table in dependence.groupby(["feature", "numeric"], sort=False):
        encoding = {
            "x": {
                "field": "value",
                "title": feature,
                **(
                    {"type": "quantitative", "scale": {"zero": False}, "axis": {"tickCount": 4}}
                    if numeric
                    else {}
                ),
            },
            "y": {
                "field": "probability",
                "type": "quantitative",
                "title": "Mean probability",
                "scale": {"domain": [0, 1]},
            },
            "color": {"field": "class", "title": "Class", "scale": {"range": _COLOURS}},
        }
        mark = {"type": "line"} if numeric else {"type": "point", "filled": True, "size": 80, "opacity": 1}
        panels.append(
            {"data": _values(table), "mark": mark, "encoding": encoding, "width": 140, "height": 170}
        )
    return _finish(
        {"hconcat": panels}, [snapshot], subject, "Permutation importance and partial dependence, in domain"
    )


def _values(table: pd.DataFrame) -> dict[str, Any]:
    return {"values": json.loads(table.to_json(orient="records"))}


def _finish(spec: dict[str, Any], snapshots: Sequence[Snapshot], subject: str, notes: str) -> Chart:
    title = {
        "text": f"{subject}: {', '.join(each.title for each in snapshots)}",
        "subtitle": notes,
        "fontSize": 15,
        "offset": 12,
    }
    return Chart(
        {
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "title": title,
            "config": _CONFIG,
            **spec,
        }
    )

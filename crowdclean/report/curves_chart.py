"""The main chart: each arm's curve against the lines of the gold standards and baselines."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from crowdclean.analysis.baselines import tabulate_baselines
from crowdclean.analysis.curves import tabulate_curves, tabulate_gold, tabulate_paths
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import require_choice
from crowdclean.core.names import name_split
from crowdclean.models.scoring import name_metric
from crowdclean.report.chart import COLOURS, Chart, Spec, encode_number, make_chart, make_layer

# What the curves can be drawn against, and the title of that axis.
X_AXES = {"round": "Round", "minutes": "Worker minutes in the arm"}

# In a long label the study's name gets a line of its own, so that what follows is not cut off.
_LABEL = "length(datum.label) > 40 ? split(datum.label, ': ') : datum.label"

# A browser may draw the legend in a wider font than the one that it was measured in.
_PADDING = {"left": 5, "top": 5, "bottom": 5, "right": 35}

_DASHES = [[7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [1, 6]]
# Baselines are broad and pale, unlike arms and gold standards. Each is narrower and darker than
# the one under it, so that all stay visible when their scores are the same.
_BASELINE_COLOURS = ["#e3d3a4", "#a9a3c9", "#b98f7a", "#7f9c96", "#8c7f4f", "#6d6785"]
_BROADEST_BASELINE = 8
_NARROWEST_BASELINE = 3.5
_BAND = {"type": "area", "opacity": 0.14}
_PATH_LINE = {"type": "line", "strokeWidth": 0.7, "opacity": 0.3}
_GOLD_LINE = {"type": "rule", "color": "#333", "strokeWidth": 1.3}
_BASELINE = {"type": "rule"}
_MEAN_LINE = {"type": "line", "strokeWidth": 2.5}
_POINT = {"type": "point", "filled": True, "opacity": 1, "size": 70}
_HOLE = _POINT | {"color": "white", "size": 28}  # Drawn over a point, to make it look hollow.


@dataclass(frozen=True)
class _Tables:
    """What the chart draws. Each table's column `name` holds the label for the legend."""

    curves: pd.DataFrame
    paths: pd.DataFrame
    gold: pd.DataFrame
    baselines: pd.DataFrame


def draw_curves(snapshots: Sequence[Snapshot], metric: str = "accuracy", x: str = "round") -> Chart:
    """Return the chart of a metric over the rounds, with one panel for each split.

    A panel has each arm's mean and interval, each first-round path as a faint line, a dashed
    line for each gold standard, and a broad pale line for each baseline.

    Args:
        snapshots: The studies to lay over each other.
        metric: A metric that at least one of them has.
        x: A key of `X_AXES`.
    """
    metrics = []
    for snapshot in snapshots:
        metrics += snapshot.list_metrics(TEST)
    require_choice("metric", metric, metrics)
    require_choice("x axis", x, X_AXES)

    tables = _gather_tables(snapshots, metric)
    panels = [_draw_panel(tables, split, metric, x) for split in order_splits(snapshots)]
    body = {"concat": panels, "columns": 2, "resolve": {"scale": {"y": "shared"}}}
    body["padding"] = _PADDING
    notes = "Bands are 95% intervals; faint lines are first-round paths"
    if not tables.curves["finished"].all():
        notes += "; hollow points are unfinished rounds"
    return make_chart(body, snapshots, name_metric(metric), notes)


def order_splits(snapshots: Sequence[Snapshot]) -> list[str]:
    """Return the studies' splits as they are shown: out of domain first, and in domain last."""
    splits = []
    for snapshot in snapshots:
        for split in snapshot.settings.splits:
            if split != TEST and split not in splits:
                splits.append(split)
    return [*splits, TEST]


def _gather_tables(snapshots: Sequence[Snapshot], metric: str) -> _Tables:
    all_curves = []
    all_paths = []
    all_gold = []
    all_baselines = []
    for snapshot in snapshots:
        curves = tabulate_curves(snapshot, [metric])
        minutes = curves[["arm", "round", "split", "minutes"]]
        paths = tabulate_paths(snapshot, metric).merge(minutes)
        gold = tabulate_gold(snapshot).rename(columns={"name": "arm"})
        baselines = tabulate_baselines(snapshot).rename(columns={"name": "arm"})

        prefix = f"{snapshot.study.name}: " if len(snapshots) > 1 else ""
        all_curves.append(_add_names(curves, prefix))
        all_paths.append(_add_names(paths, prefix))
        all_gold.append(_add_names(gold[gold["metric"] == metric], prefix))
        all_baselines.append(_add_names(baselines[baselines["metric"] == metric], prefix))
    return _Tables(
        curves=pd.concat(all_curves),
        paths=pd.concat(all_paths),
        gold=pd.concat(all_gold),
        baselines=_merge_equal_baselines(pd.concat(all_baselines), len(snapshots)),
    )


def _merge_equal_baselines(baselines: pd.DataFrame, n_studies: int) -> pd.DataFrame:
    """Keep a baseline once, without a study's name, if it has the same scores in every study."""
    n_alike = baselines.groupby(["arm", "split", "value"])["name"].transform("size")
    is_shared = (n_alike == n_studies).groupby(baselines["arm"].to_numpy()).transform("all")
    names = np.where(is_shared, baselines["arm"], baselines["name"])
    return baselines.assign(name=names).drop_duplicates(["name", "split"])


def _add_names(table: pd.DataFrame, prefix: str) -> pd.DataFrame:
    return table.assign(name=[prefix + arm for arm in table["arm"]])


def _draw_panel(tables: _Tables, split: str, metric: str, x: str) -> Spec:
    layers = _draw_layers(tables, split, metric, x)
    filled = [layer for layer in layers if layer["data"]["values"]]
    if not filled:
        filled = layers[-1:]  # Vega-Lite needs one layer to draw the axes.
    title = name_split(split)
    return {"layer": filled, "title": title[0].upper() + title[1:], "width": 360, "height": 280}


def _draw_layers(tables: _Tables, split: str, metric: str, x: str) -> list[Spec]:
    """Return a panel's layers from back to front."""
    curves = tables.curves[tables.curves["split"] == split]
    paths = tables.paths[tables.paths["split"] == split]
    gold = tables.gold[tables.gold["split"] == split]
    # A single path cannot show how much paths differ, so after round 0 it gets no band.
    banded = curves[(curves["n_paths"] > 1) | (curves["round"] == 0)]
    unfinished = curves[~curves["finished"].astype(bool)]

    # The scales come from all splits, so that an arm looks the same in every panel.
    across = _encode_x(tables.curves, x)
    colour = _encode_arms(tables.curves, range=COLOURS)
    shape = _encode_arms(tables.curves)
    dashes = _encode_gold(tables.gold)
    mean = _encode_score("mean", metric)
    low = _encode_score("low", metric)
    return [
        make_layer(banded, _BAND, x=across, y=low, color=colour, y2={"field": "high"}),
        make_layer(paths, _PATH_LINE, x=across, y=mean, color=colour, detail={"field": "path"}),
        _draw_baselines(tables.baselines, split, metric),
        make_layer(gold, _GOLD_LINE, y=_encode_score("value", metric), strokeDash=dashes),
        make_layer(curves, _MEAN_LINE, x=across, y=mean, color=colour),
        make_layer(curves, _POINT, x=across, y=mean, color=colour, shape=shape),
        make_layer(unfinished, _HOLE, x=across, y=mean),
    ]


def _draw_baselines(baselines: pd.DataFrame, split: str, metric: str) -> Spec:
    names = list(baselines["name"].unique())
    widths = np.linspace(_BROADEST_BASELINE, _NARROWEST_BASELINE, len(names)).tolist()
    legend = {"symbolSize": 700, "labelExpr": _LABEL}
    by_name = {"field": "name", "title": "Without a crowd", "legend": legend}
    return make_layer(
        baselines[baselines["split"] == split],
        _BASELINE,
        y=_encode_score("value", metric),
        stroke=by_name | {"scale": {"domain": names, "range": _BASELINE_COLOURS}},
        strokeWidth=by_name | {"scale": {"type": "ordinal", "domain": names, "range": widths}},
    )


def _encode_x(curves: pd.DataFrame, x: str) -> Spec:
    if x == "round":
        rounds = sorted(set(curves["round"].tolist()))
        axis = {"grid": False, "values": rounds, "format": "d"}
    else:
        axis = {"grid": False, "tickCount": 5}
    return encode_number(x, X_AXES[x], axis=axis, scale={"nice": False, "padding": 10})


def _encode_score(field: str, metric: str) -> Spec:
    number_format = ".2~f" if metric == "auc" else ".1~%"
    axis = {"format": number_format, "tickCount": 6}
    return encode_number(field, name_metric(metric), scale={"zero": False}, axis=axis)


def _encode_arms(curves: pd.DataFrame, **scale: object) -> Spec:
    return {
        "field": "name",
        "title": "Arm",
        "scale": {"domain": list(curves["name"].unique()), **scale},
        "legend": {"symbolOpacity": 1, "labelExpr": _LABEL},
    }


def _encode_gold(gold: pd.DataFrame) -> Spec:
    return {
        "field": "name",
        "title": "Gold standard",
        "scale": {"domain": list(gold["name"].unique()), "range": _DASHES},
        "legend": {"symbolSize": 700, "labelExpr": _LABEL},
    }

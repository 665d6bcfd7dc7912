"""The main chart: each arm's curve against the gold lines."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from crowdclean.analysis.curves import tabulate_curves, tabulate_gold, tabulate_paths
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import require_choice
from crowdclean.core.names import name_split
from crowdclean.models.scoring import name_metric
from crowdclean.report.chart import COLOURS, Chart, make_chart, make_layer, quantity

AXES = {"round": "Round", "minutes": "Worker minutes in the arm"}
_DASHES = [[7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [1, 6]]


def draw_curves(snapshots: Sequence[Snapshot], metric: str = "accuracy", x: str = "round") -> Chart:
    """Each arm's mean and interval, each path faintly, and the gold lines; one panel a split."""
    require_choice(
        "metric", metric, [each for snapshot in snapshots for each in snapshot.list_metrics(TEST)]
    )
    require_choice("x axis", x, AXES)
    by_study = (
        _gather(each, metric, f"{each.study.name}: " if len(snapshots) > 1 else "")
        for each in snapshots
    )
    curves, paths, gold = (pd.concat(tables) for tables in zip(*by_study, strict=True))
    splits = [
        *dict.fromkeys(split for each in snapshots for split in each.settings.splits[1:]),
        TEST,
    ]
    panels = [_draw_panel(curves, paths, gold, split, x, metric) for split in splits]
    notes = "Bands are 95% intervals; faint lines are first-round paths"
    notes += "" if curves["finished"].all() else "; hollow points are unfinished rounds"
    spec = {"concat": panels, "columns": 2, "resolve": {"scale": {"y": "shared"}}}
    return make_chart(spec, snapshots, name_metric(metric), notes)


def _gather(snapshot: Snapshot, metric: str, prefix: str) -> list[pd.DataFrame]:
    curves = tabulate_curves(snapshot, [metric])
    paths = tabulate_paths(snapshot, metric).merge(curves[["arm", "round", "split", "minutes"]])
    gold = tabulate_gold(snapshot).query("metric == @metric").rename(columns={"name": "arm"})
    return [
        table.assign(name=[prefix + name for name in table["arm"]])
        for table in (curves, paths, gold)
    ]


def _draw_panel(
    curves: pd.DataFrame, paths: pd.DataFrame, gold: pd.DataFrame, split: str, x: str, metric: str
) -> dict[str, Any]:
    names = list(curves["name"].unique())
    arms = {
        "field": "name",
        "title": "Arm",
        "scale": {"domain": names},
        "legend": {"symbolOpacity": 1},
    }
    colour = arms | {"scale": {"domain": names, "range": COLOURS}}
    dashes = {"field": "name", "title": "Gold standard", "legend": {"symbolSize": 700}}
    dashes["scale"] = {"domain": list(gold["name"].unique()), "range": _DASHES}
    ticks = (
        {"values": sorted(set(curves["round"].tolist())), "format": "d"}
        if x == "round"
        else {"tickCount": 5}
    )
    across = quantity(
        x, AXES[x], axis={"grid": False, **ticks}, scale={"nice": False, "padding": 10}
    )

    def up(field: str) -> dict[str, Any]:
        axis = {"format": ".2~f" if metric == "auc" else ".1~%", "tickCount": 6}
        return quantity(field, name_metric(metric), scale={"zero": False}, axis=axis)

    curves, paths, gold = (table[table["split"] == split] for table in (curves, paths, gold))
    line = {"x": across, "y": up("mean"), "color": colour}
    point = {"type": "point", "filled": True, "opacity": 1}
    banded = curves[
        (curves["n_paths"] > 1) | (curves["round"] == 0)
    ]  # Round one path, a band would look like a claim.
    layers = [
        make_layer(
            banded,
            {"type": "area", "opacity": 0.14},
            **line | {"y": up("low"), "y2": {"field": "high"}},
        ),
        make_layer(
            paths,
            {"type": "line", "strokeWidth": 0.7, "opacity": 0.3},
            **line,
            detail={"field": "path"},
        ),
        make_layer(
            gold,
            {"type": "rule", "color": "#333", "strokeWidth": 1.3},
            y=up("value"),
            strokeDash=dashes,
        ),
        make_layer(curves, {"type": "line", "strokeWidth": 2.5}, **line),
        make_layer(curves, point | {"size": 70}, **line, shape=arms),
        make_layer(
            curves[~curves["finished"].astype(bool)],
            point | {"color": "white", "size": 28},
            x=across,
            y=up("mean"),
        ),
    ]
    drawn = [layer for layer in layers if layer["data"]["values"]] or layers[-1:]
    title = name_split(split)
    return {"layer": drawn, "title": title[0].upper() + title[1:], "width": 360, "height": 280}

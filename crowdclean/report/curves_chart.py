"""The main chart: each arm's curve against the lines of the gold standards and baselines."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.core.errors import SettingsError, require_choice
from crowdclean.core.names import capitalise, name_split
from crowdclean.core.values import ORIGINAL
from crowdclean.models.scoring import name_metric
from crowdclean.report import series
from crowdclean.report.chart import PanelChart, Spec, encode_number, make_chart, make_layer
from crowdclean.report.curve_tables import CurveTables, choose_prefix, gather_tables
from crowdclean.report.series import Series, encode_series, wrap_label
from crowdclean.settings.arm_models import name_resets

# What the curves can be drawn against, and the title of that axis.
X_AXES = {"round": "Round", "minutes": "Worker minutes in the arm"}

_LINE_SYMBOL_SIZE = 900  # Long enough to show a pattern of dashes.
_BAND_OPACITY = 0.14
_N_FULL_BANDS = 3  # More are each fainter, so that they do not add up to hide the lines.
_MOST_POINTS = 30  # On a longer curve, points would hide the line.
_PATH_LINE = {"type": "line", "strokeWidth": 0.7, "opacity": 0.3}
_GOLD_LINE = {"type": "rule", "color": series.GOLD_COLOUR, "strokeWidth": series.GOLD_WIDTH}
_BASELINE = {"type": "rule"}
_MEAN_LINE = {"type": "line", "strokeWidth": series.ARM_WIDTH}
_POINT = {"type": "point", "filled": True, "opacity": 1, "size": 70}
_HOLE = _POINT | {"color": "white", "size": 28}  # Drawn over a point, to make it look hollow.


@dataclass(frozen=True)
class _Key:
    """The looks of the lines that the chart has."""

    arms: list[Series]
    gold: list[Series]
    baselines: list[Series]


def draw_curves(
    snapshots: Sequence[Snapshot],
    metric: str = "accuracy",
    x: str = "round",
    splits: Sequence[str] = (),
) -> PanelChart:
    """Return the chart of a metric over the rounds, with one panel for each split.

    A panel has each arm's mean and interval, each first-round path as a faint line, a dashed
    line for each gold standard, and a broad pale line for each baseline.

    Args:
        snapshots: The studies to lay over each other.
        metric: A metric that at least one of them has.
        x: A key of `X_AXES`.
        splits: The panels, in order. By default, every split has one.
    """
    metrics = []
    for snapshot in snapshots:
        metrics += snapshot.list_metrics(TEST)
    require_choice("metric", metric, metrics)
    require_choice("x axis", x, X_AXES)
    if x == "minutes" and not all(snapshot.is_timed for snapshot in snapshots):
        raise SettingsError(
            "Model workers and lists record no minutes. Draw their curves by round."
        )

    for split in splits:
        require_choice("split", split, order_splits(snapshots))
    splits = splits or order_splits(snapshots)

    tables = gather_tables(snapshots, metric).select(splits)
    key = _make_key(snapshots, tables)
    are_lists = all(snapshot.settings.is_open_ended for snapshot in snapshots)
    across = _encode_steps(tables.curves) if are_lists else _encode_x(tables.curves, x)
    panels = [_draw_panel(tables, key, split, metric, across) for split in splits]
    notes = _write_notes(tables.curves, are_lists=are_lists)
    entries = [*key.arms, *key.gold, *key.baselines]
    return make_chart(panels, entries, snapshots, name_metric(metric), notes)


def order_splits(snapshots: Sequence[Snapshot]) -> list[str]:
    """Return the studies' splits as they are shown: out of domain first, and in domain last."""
    splits = []
    for snapshot in snapshots:
        for split in snapshot.settings.splits:
            if split != TEST and split not in splits:
                splits.append(split)
    return [*splits, TEST]


def _write_notes(curves: pd.DataFrame, *, are_lists: bool) -> str:
    """Explain only what can be seen. Round 0 alone has no width, so it shows no band."""
    cleaned = curves[curves["round"] > 0]
    if cleaned.empty:
        return "No cleaned model has been scored"
    if are_lists:
        notes = "Bands are 95% intervals over documents; the team saw these scores as it marked"
    elif cleaned["is_banded"].any():
        notes = "Bands are 95% intervals; faint lines are first-round paths"
    else:
        notes = "With a single path there is no interval to draw"
    if not curves["finished"].all():
        notes += "; hollow points are unfinished rounds"
    return notes


def _make_key(snapshots: Sequence[Snapshot], tables: CurveTables) -> _Key:
    arms = []
    gold = []
    baselines = []
    for snapshot in snapshots:
        prefix = choose_prefix(snapshot, snapshots)
        arms += [prefix + arm.name for arm in snapshot.settings.arm]
        gold += [prefix + standard.name for standard in snapshot.settings.gold]
        baselines += [prefix + name for name in _name_baselines(snapshot)]
    # A baseline that the studies share has no prefix, and takes the place of the first study's.
    for position, name in enumerate(_name_baselines(snapshots[0])):
        if name in set(tables.baselines["name"]):
            baselines[position] = name
    return _Key(
        arms=_style_drawn(arms, tables.curves, series.style_arm),
        gold=_style_drawn(gold, tables.gold, series.style_gold),
        baselines=_style_drawn(baselines, tables.baselines, series.style_baseline),
    )


def _name_baselines(snapshot: Snapshot) -> list[str]:
    return [*name_resets(snapshot.settings), snapshot.settings.encoder_baseline, ORIGINAL]


def _style_drawn(
    names: list[str], table: pd.DataFrame, style: Callable[[int, str], Series]
) -> list[Series]:
    """Return the looks of the names that the table has, each by its position among all of them."""
    drawn = set(table["name"])
    looks = [style(position, name) for position, name in enumerate(dict.fromkeys(names))]
    return [look for look in looks if look.name in drawn]


def _draw_panel(tables: CurveTables, key: _Key, split: str, metric: str, across: Spec) -> Spec:
    layers = _draw_layers(tables, key, split, metric, across)
    filled = [layer for layer in layers if layer["data"]["values"]]
    if not filled:
        filled = layers[-1:]  # Vega-Lite needs one layer to draw the axes.
    return {"layer": filled, "title": wrap_label(capitalise(name_split(split)))}


def _draw_layers(
    tables: CurveTables, key: _Key, split: str, metric: str, across: Spec
) -> list[Spec]:
    """Return a panel's layers from back to front."""
    curves = tables.curves[tables.curves["split"] == split]
    paths = tables.paths[tables.paths["split"] == split]
    gold = tables.gold[tables.gold["split"] == split]
    baselines = tables.baselines[tables.baselines["split"] == split]
    banded = curves[curves["is_banded"]]
    unfinished = curves[~curves["finished"].astype(bool)]

    opacity = _BAND_OPACITY / max(1, len(key.arms) / _N_FULL_BANDS)
    band = {"type": "area", "opacity": opacity}
    dotted = curves if len(curves) <= _MOST_POINTS * len(key.arms) else curves.head(0)
    score = _encode_score(tables, metric)
    mean = score | {"field": "mean"}
    low = score | {"field": "low"}
    colour = encode_series(key.arms, "colour", symbolOpacity=1)
    shape = encode_series(key.arms, "shape", symbolOpacity=1)
    dashes = encode_series(key.gold, "dashes", symbolSize=_LINE_SYMBOL_SIZE)
    stroke = encode_series(key.baselines, "colour", symbolSize=_LINE_SYMBOL_SIZE)
    width = encode_series(key.baselines, "width", symbolSize=_LINE_SYMBOL_SIZE)
    return [
        make_layer(banded, band, x=across, y=low, color=colour, y2={"field": "high"}),
        make_layer(paths, _PATH_LINE, x=across, y=mean, color=colour, detail={"field": "path"}),
        make_layer(baselines, _BASELINE, y=score, stroke=stroke, strokeWidth=width),
        make_layer(gold, _GOLD_LINE, y=score, strokeDash=dashes),
        make_layer(curves, _MEAN_LINE, x=across, y=mean, color=colour),
        make_layer(dotted, _POINT, x=across, y=mean, color=colour, shape=shape),
        make_layer(unfinished, _HOLE, x=across, y=mean),
    ]


def _encode_steps(curves: pd.DataFrame) -> Spec:
    last = max(curves["round"].tolist(), default=0)
    axis = {"grid": False, "format": "d", "tickCount": max(1, min(last, 6)), "tickMinStep": 1}
    return encode_number("round", "Step", axis=axis, scale={"nice": False, "padding": 10})


def _encode_x(curves: pd.DataFrame, x: str) -> Spec:
    if x == "round":
        rounds = sorted(set(curves["round"].tolist()))
        axis = {"grid": False, "values": rounds, "format": "d", "labelOverlap": True}
    else:
        axis = {"grid": False, "tickCount": 5}
    return encode_number(x, X_AXES[x], axis=axis, scale={"nice": False, "padding": 10})


def _encode_score(tables: CurveTables, metric: str) -> Spec:
    """Return an axis that spans the scores of all splits, so that the panels can be compared."""
    banded = tables.curves[tables.curves["is_banded"]]
    scores = [*tables.curves["mean"], *banded["low"], *banded["high"], *tables.paths["mean"]]
    scores += [*tables.gold["value"], *tables.baselines["value"]]
    known = [float(score) for score in scores if pd.notna(score)]
    domain = [min(known, default=0), max(known, default=1)]
    scale = {"domain": domain, "zero": False, "nice": True}
    number_format = ".3~f" if metric == "auc" else ".1~%"
    axis = {"format": number_format, "tickCount": 6, "title": wrap_label(name_metric(metric))}
    return encode_number("value", name_metric(metric), scale=scale, axis=axis)

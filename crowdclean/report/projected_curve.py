"""The main chart as a lecture room sees it: one panel, with room for the rounds to come."""

from dataclasses import replace

from crowdclean.analysis.curves import tabulate_curves
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.documents import TEST
from crowdclean.report import series
from crowdclean.report.chart import PanelChart, Spec, make_layer
from crowdclean.report.curves_chart import draw_curves
from crowdclean.settings import Wording

# The page enlarges the panel, so a small one has large letters.
_SIZE = {"width": 290, "height": 170}
_LABEL = {"type": "text", "dy": -13, "fontSize": 15, "fontWeight": "bold"}
_LABEL_ROOM = 14  # The pixels that are left free above the highest score.


def draw_projected_curve(snapshot: Snapshot) -> PanelChart:
    """Return the accuracy on the main split beside the baselines, in the workers' wording."""
    settings = snapshot.settings
    wording = settings.wording
    chart = draw_curves([snapshot], splits=[settings.main_split])
    (panel,) = chart.spec["concat"]

    # Bands and single paths are for analysts, and would need explaining.
    layers = [layer for layer in panel["layer"] if not _shows_spread(layer)]
    if len(settings.arm) == 1:  # Several arms' labels would cover each other.
        layers.append(_label_points(snapshot))
    layers = [_set_axes(layer, snapshot) for layer in layers]

    title = wording.results_test if settings.main_split == TEST else wording.results_ood
    return replace(
        chart,
        spec=chart.spec | {"concat": [{"layer": layers, **_SIZE}]},
        title=title,
        notes=", ".join(snapshot.tags),
        key=[_reword(entry, wording) for entry in chart.key],
    )


def _shows_spread(layer: Spec) -> bool:
    return "y2" in layer["encoding"] or "detail" in layer["encoding"]


def _label_points(snapshot: Snapshot) -> Spec:
    curves = tabulate_curves(snapshot, ["accuracy"], [snapshot.settings.main_split])
    mean = {"field": "mean", "type": "quantitative"}
    round = {"field": "round", "type": "quantitative"}
    return make_layer(curves, _LABEL, x=round, y=mean, text=mean | {"format": ".0%"})


def _set_axes(layer: Spec, snapshot: Snapshot) -> Spec:
    """Return the layer with axes that reach the last round and 100%, so that the curve can grow."""
    encoding = dict(layer["encoding"])
    rounds = list(range(snapshot.settings.n_rounds + 1))
    if "x" in encoding:
        title = snapshot.settings.wording.projector_round_axis
        axis = {"title": title, "grid": False, "values": rounds, "format": "d"}
        scale = {"domain": [0, rounds[-1]], "nice": False, "padding": 24}
        encoding["x"] = encoding["x"] | {"axis": axis, "scale": scale}
    axis = {"title": None, "format": ".0%", "tickCount": 4}
    scale = {"domainMax": 1, "zero": False, "nice": True, "padding": _LABEL_ROOM}
    encoding["y"] = encoding["y"] | {"axis": axis, "scale": scale}
    return layer | {"encoding": encoding}


def _reword(entry: series.Series, wording: Wording) -> series.Series:
    if entry.shape:
        return replace(entry, group=wording.projector_crowd)
    if entry.dashes:
        return replace(entry, group=wording.projector_gold)
    return replace(entry, group=wording.projector_no_crowd)

"""The chart of each class's share of the predictions, which shows how cleaning shifts a bias."""

from typing import Any

from crowdclean.analysis.curves import tabulate_curves
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import name_split
from crowdclean.models.scoring import SHARE
from crowdclean.report.chart import Chart, Spec, encode_number, make_chart

_PANEL_PER_ARM = {
    "column": {
        "field": "arm",
        "title": None,
        "sort": {"field": "order"},
        "header": {"labelFontSize": 12},
    }
}


def draw_shares(snapshot: Snapshot) -> Chart:
    """Return the classes' true shares of the main split, and their predicted shares by round.

    Each arm is a grid of classes by rounds. Unlike lines, that stays readable with twenty classes.
    """
    split = snapshot.settings.main_split
    cells = _list_true_shares(snapshot, split) + _list_predicted_shares(snapshot, split)
    order: dict[str, int] = {}
    for cell in cells:
        cell["order"] = order.setdefault(cell["arm"], len(order))

    largest_share = max(cell["share"] for cell in cells)
    body = {
        "data": {"values": cells},
        "facet": _PANEL_PER_ARM,
        "spec": _draw_grid(largest_share),
        "resolve": {"scale": {"x": "independent"}},
    }
    heading = f"Share of predictions {name_split(split)}"
    return make_chart(body, [snapshot], heading, "By arm and round")


def _list_true_shares(snapshot: Snapshot, split: str) -> list[dict[str, Any]]:
    cells = []
    for position, name in enumerate(snapshot.classes):
        share = float((snapshot.truth[split] == position).mean())
        cells.append({"arm": "True share", "round": "", "class": name, "share": share})
    return cells


def _list_predicted_shares(snapshot: Snapshot, split: str) -> list[dict[str, Any]]:
    metrics = [SHARE + name for name in snapshot.classes]
    cells = []
    for row in tabulate_curves(snapshot, metrics, [split]).itertuples():
        name = row.metric.removeprefix(SHARE)
        cells.append({"arm": row.arm, "round": row.round, "class": name, "share": row.mean})
    return cells


def _draw_grid(largest_share: float) -> Spec:
    scale = {"domain": [0, largest_share], "range": ["#ffffff", "#6fb1dd"], "interpolate": "rgb"}
    shading = {
        "mark": {"type": "rect", "stroke": "white"},
        "encoding": {"color": encode_number("share", None, legend=None, scale=scale)},
    }
    numbers = {
        "mark": {"type": "text", "fontSize": 11},
        "encoding": {"text": {"field": "share", "format": ".0%"}},
    }
    return {
        "layer": [shading, numbers],
        "encoding": {
            "x": {"field": "round", "type": "ordinal", "title": None, "axis": {"labelAngle": 0}},
            "y": {"field": "class", "title": None},
        },
        "width": {"step": 42},
        "height": {"step": 24},
    }

"""A table model's permutation importances, and its partial dependence on the most important columns."""

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.report.chart import COLOURS, Chart, make_chart, make_layer, quantity


def draw_columns(
    snapshot: Snapshot, importances: pd.DataFrame, dependence: pd.DataFrame, subject: str
) -> Chart:
    fall = quantity(
        "importance", "Accuracy lost when shuffled", axis={"format": ".1~%", "tickCount": 3}
    )
    columns = {"field": "feature", "sort": None, "title": None}
    panels = [make_layer(importances.head(10), {"type": "bar", "color": "#777"}, x=fall, y=columns)]
    chance = quantity("probability", "Mean probability", scale={"domain": [0, 1]})
    colour = {"field": "class", "title": "Class", "scale": {"range": COLOURS}}
    for (feature, numeric), table in dependence.groupby(["feature", "numeric"], sort=False):
        if numeric:
            mark = {"type": "line", "point": False}
            x = quantity("value", feature, scale={"zero": False}, axis={"tickCount": 4})
        else:
            mark = {"type": "circle", "size": 80, "opacity": 1}
            x = {"field": "value", "title": feature, "axis": {"labelAngle": -30}}
        panels.append(make_layer(table, mark, x=x, y=chance, color=colour))
    spec = {"hconcat": [panel | {"width": 150, "height": 170} for panel in panels]}
    return make_chart(
        spec, [snapshot], subject, "Permutation importance and partial dependence, in domain"
    )

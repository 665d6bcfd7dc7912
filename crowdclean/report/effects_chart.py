"""The chart of a model's permutation importances and partial dependence."""

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.modalities.learner import FeatureEffects
from crowdclean.report.chart import PanelChart, Spec, encode_number, make_chart, make_layer
from crowdclean.report.series import Series, encode_series, style_class, wrap_label

_N_BARS = 10
_PANEL_SIZE = {"width": 150, "height": 170}
_TITLE_COLUMNS = 24


def draw_effects(snapshot: Snapshot, effects: FeatureEffects, heading: str) -> PanelChart:
    """Return a panel of the importances, and then one for each feature's partial dependence."""
    drawn = set(effects.dependence["class"])
    looks = [style_class(position, name) for position, name in enumerate(snapshot.classes)]
    key = [look for look in looks if look.name in drawn]
    panels = [_draw_importances(effects.importances)]
    by_feature = effects.dependence.groupby(["feature", "numeric"], sort=False)
    for (feature, is_numeric), dependence in by_feature:
        panels.append(_draw_dependence(dependence, feature, key, is_numeric=is_numeric))
    notes = "Permutation importance and partial dependence, in domain"
    return make_chart(panels, key, [snapshot], heading, notes)


def _draw_importances(importances: pd.DataFrame) -> Spec:
    mark = {"type": "bar", "color": "#777"}
    axis = {"format": ".1~%", "tickCount": 3}
    x = encode_number("importance", "Accuracy lost when shuffled", axis=axis)
    # The blank title leaves room for a wider font than the one that the labels were measured in.
    y = {"field": "feature", "sort": None, "title": " "}
    return make_layer(importances.head(_N_BARS), mark, x=x, y=y) | _PANEL_SIZE


def _draw_dependence(
    dependence: pd.DataFrame, feature: str, key: list[Series], *, is_numeric: bool
) -> Spec:
    """Draw lines over a numeric feature, and dots over categories."""
    title = wrap_label(feature, _TITLE_COLUMNS)
    if is_numeric:
        mark = {"type": "line", "point": False}
        x = encode_number(
            "value", feature, scale={"zero": False}, axis={"tickCount": 4, "title": title}
        )
    else:
        mark = {"type": "circle", "size": 80, "opacity": 1}
        x = {"field": "value", "axis": {"labelAngle": -30, "title": title}}
    y = encode_number("probability", "Mean probability", scale={"domain": [0, 1]})
    colour = encode_series(key, "colour") | {"field": "class"}
    return make_layer(dependence, mark, x=x, y=y, color=colour) | _PANEL_SIZE

"""The chart of what workers did: each arm's share or mean, with its interval."""

import math
from collections.abc import Sequence

import pandas as pd

from crowdclean.analysis.caveats import describe_unfinished
from crowdclean.analysis.evidence import SnapshotEvidence
from crowdclean.analysis.measures import list_measures
from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.report import series
from crowdclean.report.chart import PanelChart, Spec, encode_number, make_chart, make_layer
from crowdclean.report.series import Series, encode_series, express_labels, wrap_label

ANSWERS = "answers"  # What a chart calls the main result of a task that trains no model.

_HEADINGS = {
    "trust": "Chose the more accurate model",
    "predict": "Right guesses",
    "rate": "Trusted the model",
}
_LOOKS = {"before": "First look", "after": "Second look"}
_LABEL_COLUMNS = 46  # The letters that all arms' names share, side by side.
_INTERVAL = {"type": "rule", "strokeWidth": series.ARM_WIDTH}
_POINT = {"type": "point", "filled": True, "opacity": 1, "size": 110}


def draw_answers(snapshots: Sequence[Snapshot]) -> PanelChart:
    """Return each arm's share in studies of one kind of task that trains no model.

    Raises:
        SettingsError: The studies' workers clean, or have different tasks.
    """
    kinds = {snapshot.task_kind.name for snapshot in snapshots}
    if len(kinds) > 1 or not kinds <= _HEADINGS.keys():
        raise SettingsError(
            f"{ANSWERS!r} is for studies with the same task, other than clean. Use accuracy."
        )
    tables = list(map(_tabulate_shares, snapshots))
    return _draw(snapshots, tables, _HEADINGS[kinds.pop()], least=0, most=1)


def draw_outcome(
    snapshots: Sequence[Snapshot], outcomes: Sequence[pd.DataFrame], name: str
) -> PanelChart:
    """Return each arm's mean of one human outcome, given each study's table of them."""
    tables = [table[table["outcome"] == name].assign(name="Mean") for table in outcomes]
    measures = [measure for snapshot in snapshots for measure in list_measures(snapshot)]
    measure = next(measure for measure in measures if measure.name == name)
    return _draw(snapshots, tables, measure.title, least=measure.least, most=measure.most)


def _tabulate_shares(snapshot: Snapshot) -> pd.DataFrame:
    """Return the columns `arm`, `mean`, `low`, `high`, and the `name` of what each row measures."""
    kind = snapshot.task_kind
    table = kind.tabulate(SnapshotEvidence(snapshot))[kind.name]
    if "share_right" in table:
        return table.assign(mean=table["share_right"], name="Share")
    looks = []
    for look, name in _LOOKS.items():
        interval = {"low": table[f"{look}_low"], "high": table[f"{look}_high"]}
        looks.append(table.assign(mean=table[look], name=name, **interval))
    return pd.concat(looks)


def _draw(
    snapshots: Sequence[Snapshot],
    tables: list[pd.DataFrame],
    heading: str,
    *,
    least: float,
    most: float,
) -> PanelChart:
    """Studies that are drawn together stand side by side within each arm."""
    arms = []
    parts = []
    for snapshot, table in zip(snapshots, tables, strict=True):
        arms += [arm.name for arm in snapshot.settings.arm]
        names = table["name"]
        if len(snapshots) > 1:
            is_one_measure = names.nunique() == 1
            names = snapshot.study.name if is_one_measure else f"{snapshot.study.name}: " + names
        parts.append(table[["arm", "mean", "low", "high"]].assign(name=names))
    rows = pd.concat(parts).dropna(subset="mean")
    key = [series.style_arm(*entry) for entry in enumerate(rows["name"].unique())]

    score = encode_number("mean", heading, axis={"tickCount": 5, "title": wrap_label(heading)})
    if math.isfinite(most):
        score["scale"] = {"domain": [least, most], "zero": False, "nice": False}
    if most == 1:
        score["axis"]["format"] = ".0%"
    place = {"x": _encode_arms(list(dict.fromkeys(arms))), "color": _encode_look(key, "colour")}
    place["xOffset"] = {"field": "name", "sort": [entry.name for entry in key]}
    layers = [
        make_layer(rows, _INTERVAL, y=score | {"field": "low"}, y2={"field": "high"}, **place),
        make_layer(rows, _POINT, y=score, shape=_encode_look(key, "shape"), **place),
    ]
    notes = "Lines are 95% intervals"
    if any(any(describe_unfinished(snapshot)) for snapshot in snapshots):
        notes += "; some arms are unfinished"
    return make_chart([{"layer": layers, "width": 360}], key, snapshots, heading, notes)


def _encode_arms(arms: list[str]) -> Spec:
    label = express_labels(arms, max(6, _LABEL_COLUMNS // len(arms)))
    axis = {"labelAngle": 0, "labelExpr": label, "labelLimit": 0, "ticks": False, "labelPadding": 4}
    scale = {"domain": arms, "paddingInner": 0.4, "paddingOuter": 0.2}
    return {"field": "arm", "type": "nominal", "title": None, "axis": axis, "scale": scale}


def _encode_look(key: Sequence[Series], attribute: str) -> Spec:
    encoding = encode_series(key, attribute) | {"title": None}
    return encoding if len(key) > 1 else encoding | {"legend": None}

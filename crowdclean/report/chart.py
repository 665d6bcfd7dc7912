"""Vega-Lite charts, drawn without a browser, so that one chart suits a page and a paper."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import require_choice
from crowdclean.report.drawing import ChartError, get_drawing_process
from crowdclean.report.series import Series, wrap_label

# A Vega-Lite specification, or a part of one.
Spec: TypeAlias = dict[str, Any]

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
_STYLE = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None, "continuousWidth": 360, "continuousHeight": 280},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#ececec",
    },
    "legend": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "labelLimit": 0,
        "symbolLimit": 0,
        "rowPadding": 5,
    },
    "title": {"fontSize": 13, "anchor": "start", "subtitleColor": "#555", "subtitlePadding": 7},
}
# On a page, a panel with its axes fits a phone without being scaled down.
_PAGE_STYLE = _STYLE | {
    "view": {"stroke": None, "continuousWidth": 250, "continuousHeight": 230},
}
# A viewer may draw the legend in a wider font than the one that it was measured in.
_PADDING = {"left": 5, "top": 5, "bottom": 5, "right": 60}
_TITLE_COLUMNS = 90


@dataclass(frozen=True)
class Chart:
    """A chart that can be saved for a paper, and that shows itself in a notebook.

    `Results.chart` returns one. Drawing it needs neither a browser nor a network.

    Attributes:
        spec: The chart and its data in plain Vega-Lite, which Altair can load and change.
    """

    spec: dict[str, Any]

    def render(self, form: str) -> bytes:
        """Return the chart as the contents of an image file.

        Args:
            form: "svg", "pdf" or "png". A PNG is drawn at three times the size or, if the
                chart has a size in millimetres, at 600 dots an inch.

        Raises:
            CrowdcleanError: The format is not one of these, or the chart library failed.
        """
        require_choice("chart format", form, MEDIA_TYPES)
        return get_drawing_process().draw([self.spec], form)[0]

    def save(self, path: str | Path) -> None:
        """Write the chart to a file, replacing any that is there.

        Args:
            path: The file, in a folder that exists. Its ending chooses the format.

        Raises:
            CrowdcleanError: The ending is not .svg, .pdf or .png, or the chart library failed.
        """
        file = Path(path)
        form = file.suffix.lower().lstrip(".")
        file.write_bytes(self.render(form))

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


@dataclass(frozen=True)
class PanelChart(Chart):
    """A chart that a page can take apart, so that its panels and its words fit any screen.

    Attributes:
        title: What it shows, and of which studies.
        notes: How to read it.
        key: What each of its lines stands for.
    """

    title: str
    notes: str
    key: Sequence[Series]

    @cached_property
    def drawn_panels(self) -> list[str] | ChartError:
        """Each panel as SVG without the title and the legend, or why they cannot be drawn."""
        specs = []
        for panel in self.spec["concat"]:
            specs.append({"$schema": _SCHEMA, "config": _PAGE_STYLE, **_drop_legends(panel)})
        try:
            images = get_drawing_process().draw(specs, "svg")
        except ChartError as error:
            return error
        return [image.decode() for image in images]


def _drop_legends(panel: Spec) -> Spec:
    if "layer" in panel:
        return panel | {"layer": [_drop_legends(layer) for layer in panel["layer"]]}
    encodings = dict(panel["encoding"])
    for channel, encoding in encodings.items():
        if "legend" in encoding:
            encodings[channel] = encoding | {"legend": None}
    return panel | {"encoding": encodings}


def make_chart(
    panels: list[Spec],
    key: Sequence[Series],
    snapshots: Sequence[Snapshot],
    heading: str,
    notes: str,
) -> PanelChart:
    """Return a chart in the common style.

    Its title names its studies with their tags, so a simulated result always says that it is.

    Args:
        panels: Its panels, each of which can be drawn alone.
        key: The series in them.
        snapshots: The studies that it shows.
        heading: What it shows, which starts the title.
        notes: How to read it, which goes under the title.
    """
    studies = ", ".join(snapshot.title for snapshot in snapshots)
    title = f"{heading}: {studies}"
    wrapped = wrap_label(title, _TITLE_COLUMNS)
    spec = {
        "$schema": _SCHEMA,
        "title": {"text": wrapped, "subtitle": notes, "fontSize": 15, "offset": 12},
        "config": _STYLE,
        "padding": _PADDING,
        "concat": panels,
        "columns": 2,
    }
    return PanelChart(spec, title, notes, key)


def make_layer(table: pd.DataFrame, mark: Spec, **encoding: Spec) -> Spec:
    """Return a layer that draws a table's rows with one kind of mark."""
    # The trip through JSON turns NaN into null, and NumPy's numbers into plain ones.
    rows = json.loads(table.to_json(orient="records"))
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def encode_number(field: str, title: str | None, **options: Any) -> Spec:
    """Return the encoding of a numeric column, for an axis or a colour."""
    return {"field": field, "type": "quantitative", "title": title, **options}

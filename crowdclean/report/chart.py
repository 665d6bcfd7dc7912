"""Vega-Lite charts, drawn without a browser, so that one chart suits a page and a paper."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import vl_convert

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import require_choice

# A Vega-Lite specification, or a part of one.
Spec: TypeAlias = dict[str, Any]

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#555555"]

_SCHEMA = "https://vega.github.io/schema/vega-lite/v6.json"
_STYLE = {
    "font": "Helvetica, Arial, sans-serif",
    "view": {"stroke": None},
    "axis": {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
        "gridColor": "#ececec",
    },
    "legend": {"labelFontSize": 12, "titleFontSize": 12, "labelLimit": 260},
    "title": {"fontSize": 13, "anchor": "start", "subtitleColor": "#555"},
}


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
            form: "svg", "pdf" or "png". A PNG is drawn at three times the size, for print.

        Raises:
            CrowdcleanError: The format is not one of these.
        """
        require_choice("chart format", form, MEDIA_TYPES)
        # With no URL allowed, a specification cannot make the renderer fetch anything.
        if form == "png":
            return vl_convert.vegalite_to_png(self.spec, scale=3, allowed_base_urls=[])
        if form == "pdf":
            return vl_convert.vegalite_to_pdf(self.spec, allowed_base_urls=[])
        return vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[]).encode()

    def save(self, path: str | Path) -> None:
        """Write the chart to a file, replacing any that is there.

        Args:
            path: The file, in a folder that exists. Its ending chooses the format.

        Raises:
            CrowdcleanError: The ending is not .svg, .pdf or .png.
        """
        file = Path(path)
        form = file.suffix.lower().lstrip(".")
        file.write_bytes(self.render(form))

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


def make_chart(body: Spec, snapshots: Sequence[Snapshot], heading: str, notes: str) -> Chart:
    """Return a chart in the common style.

    Its title names its studies with their tags, so a simulated result always says that it is.

    Args:
        body: The panels or layers.
        snapshots: The studies that it shows.
        heading: What it shows, which starts the title.
        notes: How to read it, which goes under the title.
    """
    studies = ", ".join(snapshot.title for snapshot in snapshots)
    title = {"text": f"{heading}: {studies}", "subtitle": notes, "fontSize": 15, "offset": 12}
    return Chart({"$schema": _SCHEMA, "title": title, "config": _STYLE, **body})


def make_layer(table: pd.DataFrame, mark: Spec, **encoding: Spec) -> Spec:
    """Return a layer that draws a table's rows with one kind of mark."""
    # The trip through JSON turns NaN into null, and NumPy's numbers into plain ones.
    rows = json.loads(table.to_json(orient="records"))
    return {"data": {"values": rows}, "mark": mark, "encoding": encoding}


def encode_number(field: str, title: str | None, **options: Any) -> Spec:
    """Return the encoding of a numeric column, for an axis or a colour."""
    return {"field": field, "type": "quantitative", "title": title, **options}

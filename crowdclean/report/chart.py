"""Vega-Lite charts, drawn without a browser: the same one for a page, a notebook and a paper."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import vl_convert

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import require_choice

FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#6a3d9a", "#555555"]
_CONFIG = {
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
    """A chart that shows itself in a notebook. `spec` is plain Vega-Lite, which Altair can load and change."""

    spec: dict[str, Any]

    def render(self, form: str) -> bytes:
        require_choice("chart format", form, FORMATS)
        if form == "png":
            return vl_convert.vegalite_to_png(self.spec, scale=3, allowed_base_urls=[])
        if form == "pdf":
            return vl_convert.vegalite_to_pdf(self.spec, allowed_base_urls=[])
        return vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[]).encode()

    def save(self, path: str | Path) -> None:
        """Write it as SVG, PDF or PNG, by the path's ending."""
        Path(path).write_bytes(self.render(Path(path).suffix.lower().lstrip(".")))

    def _repr_svg_(self) -> str:
        return self.render("svg").decode()


def make_chart(
    spec: dict[str, Any], snapshots: Sequence[Snapshot], subject: str, notes: str
) -> Chart:
    """A chart in the common style. Its title names its studies, and so says "simulated" where that is due."""
    studies = ", ".join(each.title for each in snapshots)
    title = {"text": f"{subject}: {studies}", "subtitle": notes, "fontSize": 15, "offset": 12}
    return Chart(
        {
            "$schema": "https://vega.github.io/schema/vega-lite/v6.json",
            "title": title,
            "config": _CONFIG,
        }
        | spec
    )


def make_layer(table: pd.DataFrame, mark: dict[str, Any], **encoding: Any) -> dict[str, Any]:
    return {
        "data": {"values": json.loads(table.to_json(orient="records"))},
        "mark": mark,
        "encoding": encoding,
    }


def quantity(field: str, title: str | None, **more: Any) -> dict[str, Any]:
    return {"field": field, "type": "quantitative", "title": title, **more}

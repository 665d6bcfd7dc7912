"""Filling in the report's templates, and the filters that they use."""

import re
from functools import cache

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.names import name_split, write_p
from crowdclean.core.templates import load_templates
from crowdclean.models.scoring import name_metric
from crowdclean.report.chart import PanelChart
from crowdclean.report.drawing import ChartError

_MISSING = "–"
_QUOTED = re.compile("“(.*?)”")


def render_template(file_name: str, snapshot: Snapshot, **values: object) -> str:
    """Return a file of `report/templates`, filled in with a snapshot and these values."""
    template = _load_environment().get_template(f"report/templates/{file_name}")
    return template.render(snapshot=snapshot, **values)


@cache
def _load_environment() -> jinja2.Environment:
    environment = load_templates()
    environment.filters |= {
        "figure": _write_figure,
        "points": _write_points,
        "signed": _write_signed,
        "split": name_split,
        "metric": name_metric,
        "p": write_p,
        "isolate_names": _isolate_names,
        "svg": _embed_chart,
    }
    return environment


def _write_figure(value: float | None, number_format: str = ".1%") -> str:
    if pd.isna(value):
        return _MISSING
    return format(value, number_format)


def _write_points(difference: float | None) -> str:
    """Write a difference of two shares in percentage points, always with its sign."""
    if difference is None:
        return _MISSING
    return _write_signed(100 * difference, n_decimals=1)


def _write_signed(difference: float, n_decimals: int = 2) -> str:
    if pd.isna(difference):
        return _MISSING
    return f"{difference:+z.{n_decimals}f}".replace("-", "−")


def _isolate_names(sentence: str) -> Markup:
    """Set quoted names apart, or one in Arabic or Hebrew would pull the next figure before it."""
    return Markup(_QUOTED.sub(r"“<bdi>\1</bdi>”", str(escape(sentence))))


def _embed_chart(chart: PanelChart) -> Markup:
    """Write what goes into a chart's `figure`: its title, its panels and its key."""
    template = _load_environment().get_template("report/templates/chart.html")
    if isinstance(chart.drawn_panels, ChartError):
        return Markup(template.render(chart=chart, error=chart.drawn_panels))
    panels = [Markup(panel) for panel in chart.drawn_panels]  # Vega has escaped every text.
    return Markup(template.render(chart=chart, error=None, panels=panels))

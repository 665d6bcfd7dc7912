"""A chart as a paper's figure: with a chosen title, axes and printed size."""

import math
import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from rich.cells import cell_len

from crowdclean.analysis.snapshot import Snapshot
from crowdclean.core.errors import SettingsError
from crowdclean.core.names import capitalise
from crowdclean.report.chart import Chart, PanelChart, Spec
from crowdclean.report.series import express_labels, wrap_label

_POINTS_PER_MM = 72 / 25.4  # In a figure of a chosen size, one unit of the chart is a point.
_SIZES_MM = (40, 600)
_PAGE_WIDTH_MM = 170
_LEAST_PANEL = 45  # In points.
_ROOMY_PANEL = 2000  # So large that no title or legend is wider.
_PANEL_SHAPE = 0.7  # Its height over its width, unless a height is chosen.
_TALLEST_PANEL = 170
_TWO_PANELS_MM = 120  # A narrower figure has its panels one above the other.
_LETTER_WIDTH = 0.56  # The width of a generous average letter, as a share of the font's size.
_AXIS_WIDTH = 40
_THINNER = 0.6  # Lines and points, as against those for a screen.
_MARGIN = 2
_HIGHEST_SHARE = 1.5  # An axis may leave room above 100%. A higher end was meant in percent.

_FONT_SIZE = 7
_TITLE_SIZE = 9
_PRINT_STYLE: dict[str, Spec] = {
    "axis": {"labelFontSize": _FONT_SIZE, "titleFontSize": 8, "tickSize": 3, "titlePadding": 3},
    "title": {"fontSize": 8, "offset": 4, "subtitleFontSize": _FONT_SIZE, "subtitlePadding": 3},
    "legend": {
        "labelFontSize": _FONT_SIZE,
        "titleFontSize": _FONT_SIZE,
        "orient": "bottom",
        "direction": "horizontal",
        "rowPadding": 1,
        "columnPadding": 6,
        "titlePadding": 2,
        "symbolSize": 30,
        "layout": {"bottom": {"direction": "vertical", "margin": 3, "offset": 6}},
    },
}
_LINE_SYMBOL_SIZE = 300
_WIDE_LEGEND = 300  # From this width, its title stands beside its entries.
_LEGEND_TITLE_WIDTH = 65
_LEGEND_ENTRY_WIDTH = 28  # An entry's symbol and gaps, beside its label.


@dataclass(frozen=True)
class FigureOptions:
    """What a researcher can choose about a chart. `Results.chart` describes each."""

    title: str | None = None
    x_title: str | None = None
    y_title: str | None = None
    y_range: tuple[float, float] | None = None
    columns: int | None = None
    width: float | None = None
    height: float | None = None

    def __post_init__(self) -> None:
        least, most = _SIZES_MM
        for name, size in (("width", self.width), ("height", self.height)):
            if size is not None and not least <= size <= most:
                raise SettingsError(f"The {name} is {size:g}. Give {least} to {most} millimetres.")
        if self.columns is not None and self.columns < 1:
            raise SettingsError(f"There are {self.columns} columns. Give at least one.")
        if self.y_range and not -math.inf < self.y_range[0] < self.y_range[1] < math.inf:
            raise SettingsError("The y axis needs a lower end and then a higher, such as 0.5 1.")


class _PrintedChart(Chart):
    """Its files carry their size on paper."""

    def render(self, form: str) -> bytes:
        image = super().render(form)
        if form != "svg":
            return image
        return re.sub(rb' (width|height)="([\d.]+)"', rb' \1="\2pt"', image, count=2)


def make_figure(chart: PanelChart, snapshots: Sequence[Snapshot], options: FigureOptions) -> Chart:
    """Return the chart as the options say. Whatever its title, it keeps its studies' tags."""
    if options == FigureOptions():
        return chart
    spec = deepcopy(chart.spec)
    title, notes = chart.title, chart.notes
    if options.title is not None:
        title = add_tags(options.title, snapshots)
        notes = notes if options.title.strip() else ""
    spec["columns"] = options.columns or spec["columns"]
    for panel in spec["concat"]:
        for layer in panel["layer"]:
            _set_axes(layer, options)

    if options.width is None and options.height is None:
        _set_title(spec, title, notes)
        return Chart(spec)
    width_mm = options.width or _PAGE_WIDTH_MM
    width = math.floor(width_mm * _POINTS_PER_MM)
    if width_mm < _TWO_PANELS_MM and not options.columns:
        spec["columns"] = 1
    _style_for_print(spec, width)
    _set_title(spec, title, notes, width)
    height = math.floor(options.height * _POINTS_PER_MM) if options.height else None
    _fit(spec, width, height)
    return _PrintedChart(spec)


def add_tags(text: str, snapshots: Sequence[Snapshot]) -> str:
    """Return a title or caption that ends with the studies' tags, such as "(simulated)"."""
    tags = [", ".join(snapshot.tags) for snapshot in snapshots]
    if len(set(tags)) == 1:
        said = tags[0]
    else:
        pairs = zip(snapshots, tags, strict=True)
        said = "; ".join(f"{snapshot.study.name}: {own}" for snapshot, own in pairs if own)
    words = " ".join(text.split())
    if words and said:
        return f"{words} ({said})"
    return words or capitalise(said)


def _set_title(spec: Spec, title: str, notes: str, width: int | None = None) -> None:
    if not title:
        del spec["title"]
    elif width is None:
        spec["title"] |= {"text": wrap_label(title, 90), "subtitle": notes}
    else:
        text = wrap_label(title, _count_letters(width, _TITLE_SIZE))
        subtitle = wrap_label(notes, _count_letters(width, _FONT_SIZE))
        spec["title"] = {"text": text, "subtitle": subtitle, "fontSize": _TITLE_SIZE, "offset": 6}


def _set_axes(layer: Spec, options: FigureOptions) -> None:
    encoding = layer["encoding"]
    for channel, title in (("x", options.x_title), ("y", options.y_title)):
        if title is not None and channel in encoding:
            axis = encoding[channel]["axis"] | {"title": wrap_label(title) or None}
            encoding[channel] = encoding[channel] | {"title": title or None, "axis": axis}
    if options.y_range:
        shows_shares = "%" in encoding["y"].get("axis", {}).get("format", "")
        if shows_shares and options.y_range[1] > _HIGHEST_SHARE:
            raise SettingsError("This y axis shows shares. Give its ends from 0 to 1, as in 0.5 1.")
        scale = {"domain": list(options.y_range), "zero": False, "nice": False, "padding": 4}
        encoding["y"] = encoding["y"] | {"scale": scale}
        layer["mark"] = layer["mark"] | {"clip": True}


def _style_for_print(spec: Spec, width: int) -> None:
    for part, style in _PRINT_STYLE.items():
        spec["config"][part] |= style
    spec["spacing"] = 10
    spec["usermeta"] = {"ppi": 600}
    for panel in spec["concat"]:
        for layer in panel["layer"]:
            mark = layer["mark"] = dict(layer["mark"])
            if "strokeWidth" in mark:
                mark["strokeWidth"] *= _THINNER
            if "size" in mark:
                mark["size"] *= _THINNER**2
            for channel, encoding in layer["encoding"].items():
                if encoding.get("legend"):
                    layer["encoding"][channel] = _fit_legend(channel, encoding, width - _AXIS_WIDTH)


def _fit_legend(channel: str, encoding: Spec, width: int) -> Spec:
    """Return the encoding with as many of its legend's entries in a row as there is room for."""
    scale = encoding["scale"]
    has_room_beside = width > _WIDE_LEGEND
    if has_room_beside:
        width -= _LEGEND_TITLE_WIDTH
    n_letters = _count_letters(width - _LEGEND_ENTRY_WIDTH, _FONT_SIZE)
    longest = min(n_letters, max(map(cell_len, scale["domain"]), default=0))
    entry_width = longest * _FONT_SIZE * _LETTER_WIDTH + _LEGEND_ENTRY_WIDTH
    legend = encoding["legend"] | {"labelExpr": express_labels(scale["domain"], n_letters)}
    legend["columns"] = max(1, int(width // entry_width))
    if has_room_beside:
        legend |= {"titleOrient": "left", "titlePadding": 6}
    if "symbolSize" in legend:
        legend |= {"symbolSize": _LINE_SYMBOL_SIZE, "clipHeight": _FONT_SIZE + 1}
    if channel == "strokeWidth":
        scale = scale | {"range": [line_width * _THINNER for line_width in scale["range"]]}
    return encoding | {"legend": legend, "scale": scale}


def _count_letters(width: float, font_size: float) -> int:
    return int(width / (font_size * _LETTER_WIDTH))


def _fit(spec: Spec, width: int, height: int | None) -> None:
    """Size the panels so that the whole figure has this size. Vega-Lite can only do so for one."""
    n_columns = min(spec["columns"], len(spec["concat"]))
    n_rows = math.ceil(len(spec["concat"]) / n_columns)
    spec["padding"] = dict.fromkeys(["left", "top", "right", "bottom"], _MARGIN)
    roomy_width, roomy_height = _measure(spec, _ROOMY_PANEL, _ROOMY_PANEL)
    panel_width = _ROOMY_PANEL + (width - _MARGIN - roomy_width) // n_columns
    panel_height = min(_TALLEST_PANEL, round(panel_width * _PANEL_SHAPE))
    if height:
        panel_height = _ROOMY_PANEL + (height - _MARGIN - roomy_height) // n_rows

    drawn_width, drawn_height = _measure(spec, max(panel_width, 1), max(panel_height, 1))
    is_too_large = drawn_width > width or drawn_height > (height or drawn_height)
    if is_too_large or min(panel_width, panel_height) < _LEAST_PANEL:
        raise SettingsError(
            "The chart would not be legible at that size. Make it larger, or choose fewer panels."
        )
    spec["padding"]["right"] += width - drawn_width
    spec["padding"]["bottom"] += (height or drawn_height) - drawn_height


def _measure(spec: Spec, panel_width: int, panel_height: int) -> tuple[int, int]:
    """Give the panels this size, and return that of the whole chart."""
    for panel in spec["concat"]:
        panel |= {"width": panel_width, "height": panel_height}
    size = re.search(rb'width="([\d.]+)" height="([\d.]+)"', Chart(spec).render("svg"))
    assert size
    return math.ceil(float(size[1])), math.ceil(float(size[2]))

"""How each arm, gold standard, baseline and class looks, in a chart and in its key.

A look follows from a position in the study file alone. So it is the same in every chart of a
study, whichever lines that chart has.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import regex
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

# Okabe and Ito's colours, which stay apart for colour-blind readers, and then some darker ones.
_COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"),
    *("#6a3d9a", "#555555", "#882255", "#999933", "#332288", "#8c510a"),
)
# SVG paths within a square from -1 to 1. With seven, no look repeats before the 85th arm.
_SHAPES = (
    "M-1,0A1,1 0 1 0 1,0A1,1 0 1 0 -1,0Z",
    "M-.9,-.9H.9V.9H-.9Z",
    "M0,-1L1,.8H-1Z",
    "M0,-1L1,0L0,1L-1,0Z",
    "M0,1L1,-.8H-1Z",
    "M-.4,-1H.4V-.4H1V.4H.4V1H-.4V.4H-1V-.4H-.4Z",
    "M1,0L-.8,1V-1Z",
)
GOLD_COLOUR = "#333"
GOLD_WIDTH = 1.3
ARM_WIDTH = 2.5
_DASHES = ((7, 4), (2, 3), (10, 3, 2, 3), (14, 5), (1, 6))
# Baselines are broad and pale, unlike arms and gold standards. Each is narrower and darker than
# the one under it, so that all stay visible when their scores are the same.
_BASELINE_COLOURS = ("#e3d3a4", "#a9a3c9", "#b98f7a", "#7f9c96", "#8c7f4f", "#6d6785")
_BASELINE_WIDTHS = (8, 4.5, 3.5, 3, 2.5, 2)

_LABEL_COLUMNS = 34
_RIGHT_TO_LEFT = regex.compile(r"\p{Bidi_Class=R}|\p{Bidi_Class=AL}")


@dataclass(frozen=True)
class Series:
    """One entry of a chart's key.

    Attributes:
        group: The heading that it stands under.
        name: Its label, and its value in the chart's data.
        colour: The colour of its line and points.
        width: The width of its line, in pixels.
        dashes: The lengths of its line's dashes and gaps in turn. A solid line has none.
        shape: The SVG path of its points, if it has any.
    """

    group: str
    name: str
    colour: str
    width: float
    dashes: tuple[int, ...] = ()
    shape: str | None = None


def style_arm(position: int, name: str) -> Series:
    """Return the look of an arm: a solid line with points."""
    colour = _COLOURS[position % len(_COLOURS)]
    return Series("Arm", name, colour, ARM_WIDTH, shape=_SHAPES[position % len(_SHAPES)])


def style_class(position: int, name: str) -> Series:
    """Return the look of a class: a solid line."""
    return Series("Class", name, _COLOURS[position % len(_COLOURS)], ARM_WIDTH)


def style_gold(position: int, name: str) -> Series:
    """Return the look of a gold standard: a thin line with dashes of its own."""
    n_extra_dots, pattern = divmod(position, len(_DASHES))
    dashes = _DASHES[pattern] + (1, 2) * 2 * n_extra_dots
    return Series("Gold standard", name, GOLD_COLOUR, GOLD_WIDTH, dashes)


def style_baseline(position: int, name: str) -> Series:
    """Return the look of a baseline: a broad pale line."""
    look = position % len(_BASELINE_COLOURS)
    return Series("Without a crowd", name, _BASELINE_COLOURS[look], _BASELINE_WIDTHS[look])


def encode_series(series: Sequence[Series], attribute: str, **legend: Any) -> dict[str, Any]:
    """Return the encoding that gives each row the attribute of the series that it names."""
    names = [entry.name for entry in series]
    looks = [getattr(entry, attribute) for entry in series]
    looks = json.loads(json.dumps(looks))  # A specification holds lists, and no tuples.
    return {
        "field": "name",
        "title": next((entry.group for entry in series), None),
        "scale": {"type": "ordinal", "domain": names, "range": looks},
        "legend": {"labelExpr": express_labels(names), **legend},
    }


def express_labels(names: Sequence[str], n_columns: int = _LABEL_COLUMNS) -> str:
    """Return the Vega expression that gives each name, in a legend or on an axis, its lines."""
    labels = [wrap_label(name, n_columns) for name in names]
    return f"{json.dumps(labels)}[indexof({json.dumps(names)}, datum.value)]"


def wrap_label(text: str, n_columns: int = _LABEL_COLUMNS) -> str | list[str]:
    """Return a short label as it is, and a long one as lines, since Vega cannot break it.

    A Chinese character takes two columns.
    """
    if cell_len(text) <= n_columns:
        return text
    # In a PNG or a PDF, a line that starts from the right is drawn over the one above it.
    start = "\N{LEFT-TO-RIGHT MARK}" if _RIGHT_TO_LEFT.search(text) else ""
    lines = Text(text).wrap(Console(), n_columns, overflow="fold")
    return [start + line.plain.rstrip() for line in lines]

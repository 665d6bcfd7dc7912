"""A page's drawings as plain pictures, which is what a chat model can be sent."""

import base64
import copy
import io
import re
from functools import cache, lru_cache
from importlib.resources import files

from bs4 import Tag
from PIL import Image

from crowdclean.data.pictures import read_stored_bytes

_WIDTH_PIXELS = 512

# The page's own style sheet uses variables, which only a browser can draw.
_STYLE = """
.region path { fill: none }
.region .casing { stroke: black; stroke-width: 0.25 }
.region .edge { stroke-width: 0.15 }
.badge circle { stroke: black; stroke-width: 0.4 }
.badge text { font: bold 4.6px sans-serif; text-anchor: middle; dominant-baseline: central }
"""
_HUE = re.compile(r"(\.hue-\d) \{\s*--hue: (#\w+)")


def draw_picture(drawing: Tag) -> str:
    """Return an `<svg>` of a page, with its outlines and numbers, as a PNG's `data:` address."""
    drawing = copy.copy(drawing)
    for image in drawing.select("image"):
        with Image.open(io.BytesIO(read_stored_bytes(str(image["href"])))) as stored:
            png = io.BytesIO()
            stored.save(png, "PNG")
        image["href"] = _write_address(png.getvalue())
    return _draw(str(drawing["viewbox"]), drawing.decode_contents())


@lru_cache(maxsize=128)
def _draw(view_box: str, contents: str) -> str:
    import vl_convert

    width = float(view_box.split()[2])
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view_box}">'
        f"<style>{_write_style()}</style>{contents}</svg>"
    )
    return _write_address(vl_convert.svg_to_png(svg, scale=_WIDTH_PIXELS / width))


@cache
def _write_style() -> str:
    """Return the style, in which regions have the colours that they have on the page."""
    sheet = files("crowdclean.web").joinpath("static", "pictures.css").read_text(encoding="utf-8")
    rules = [_STYLE]
    for selector, colour in _HUE.findall(sheet):
        rules.append(f"{selector} .edge {{ stroke: {colour} }}")
        rules.append(f"{selector} circle {{ fill: {colour} }}")
    return "\n".join(rules)


def _write_address(png: bytes) -> str:
    return f"data:image/png;base64,{base64.b64encode(png).decode()}"

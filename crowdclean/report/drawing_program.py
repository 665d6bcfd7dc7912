"""The program that runs the chart library. `drawing` starts it, and it ends with its input.

It reads pickled pairs of a format and a list of Vega-Lite specifications. To each it answers
with a list of images, or with the text of an error.
"""

import os
import pickle
import sys
from contextlib import suppress
from typing import Any


def _convert(spec: dict[str, Any], form: str) -> bytes:
    import vl_convert

    # With no URL allowed, a specification cannot make the library fetch anything.
    ppi = spec.get("usermeta", {}).get("ppi")  # Only a chart with a size on paper has one.
    if form == "png" and ppi:
        return vl_convert.vegalite_to_png(spec, ppi=ppi, allowed_base_urls=[])
    if form == "png":
        return vl_convert.vegalite_to_png(spec, scale=3, allowed_base_urls=[])
    if form == "pdf":
        return vl_convert.vegalite_to_pdf(spec, allowed_base_urls=[])
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[]).encode()


def _answer(form: str, specs: list[dict[str, Any]]) -> list[bytes] | str:
    try:
        return [_convert(spec, form) for spec in specs]
    except Exception as error:
        return str(error) or type(error).__name__


def main() -> None:
    """Answer requests until standard input is closed."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What the library prints is no answer.
    _answer("svg", [{"mark": "point"}])  # The first chart takes a second, so it is not a real one.
    with suppress(EOFError):
        while True:
            form, specs = pickle.load(sys.stdin.buffer)
            pickle.dump(_answer(form, specs), answers)
            answers.flush()


if __name__ == "__main__":
    main()

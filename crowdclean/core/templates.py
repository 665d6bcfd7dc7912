"""The one Jinja environment for reports, the dashboard and notebooks."""

import math
from collections.abc import Callable
from functools import cache

import jinja2
import regex
from markupsafe import Markup, escape

from crowdclean.core.direction import find_direction

# The punctuation inside an address or a name such as "comp.sys.mac", but not in "3.14".
_JOINT = regex.compile(r"[.@/_!](?=\p{L}|$)")


def allow_breaks(text: str) -> Markup:
    """Return a text as HTML whose lines can also end at the joints of a long address or name.

    A browser would otherwise cut it at whichever letter reaches the edge of a phone.
    """
    return Markup(_JOINT.sub(lambda joint: f"{joint[0]}<wbr>", escape(text)))


def write_clock(seconds: float) -> str:
    """Return a time that is left as a clock shows it, such as "4:05"."""
    minutes, whole_seconds = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{whole_seconds:02}"


FILTERS: dict[str, Callable[..., object]] = {
    "direction": find_direction,
    "allow_breaks": allow_breaks,
    "clock": write_clock,
}


def make_template_loader() -> jinja2.BaseLoader:
    """Return a loader that finds a template by its path in the package.

    A modality or a task kind can so keep its templates in its own folder.
    """
    return jinja2.PackageLoader("crowdclean", ".")


@cache
def load_templates() -> jinja2.Environment:
    """Return the environment. It escapes all values, and refuses a name that is not defined."""
    environment = jinja2.Environment(
        loader=make_template_loader(),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(FILTERS)
    return environment

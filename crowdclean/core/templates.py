"""The one Jinja environment for reports, the dashboard and notebooks."""

from functools import cache

import jinja2

from crowdclean.core.direction import find_direction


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
    environment.filters["direction"] = find_direction
    return environment

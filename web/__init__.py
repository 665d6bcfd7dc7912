"""The worker pages and the researcher's dashboard.

The app is imported when it is first asked for, since the process that only watches over the web
server starts a second sooner without it.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from crowdclean.web.app import create_app
else:

    def __getattr__(name: str) -> object:
        if name != "create_app":
            raise AttributeError(f"module 'crowdclean.web' has no attribute {name!r}")
        from crowdclean.web.app import create_app

        return create_app


__all__ = ["create_app"]

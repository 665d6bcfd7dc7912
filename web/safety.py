"""What guards every request: headers, the proxy's word, and the limit on joins."""

from collections.abc import Iterable
from typing import Any

from flask import Flask, Response, abort, current_app, request
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.middleware.proxy_fix import ProxyFix

from crowdclean.storage import StoredStudy

_LOOPBACK = ("127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def protect(app: Flask, *, trust_proxy: bool) -> None:
    direct = app.wsgi_app
    proxied = ProxyFix(direct, x_for=1, x_proto=1, x_host=1)

    def route(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return (proxied if trust_proxy or environ.get("REMOTE_ADDR") in _LOOPBACK else direct)(
            environ, start_response
        )

    app.wsgi_app = route  # type: ignore[method-assign]
    app.extensions["joins"] = FixedWindowRateLimiter(MemoryStorage())
    app.after_request(_add_headers)


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def limit_joins(study: StoredStudy) -> None:
    """Refuse a flood from one address. The count is kept in memory, for a minute.

    This machine's own address is exempt: behind a tunnel that does not name the client, it is everybody's.
    """
    limit = RateLimitItemPerMinute(study.settings.crowd.joins_per_minute)
    if request.remote_addr not in _LOOPBACK and not current_app.extensions["joins"].hit(
        limit, study.name, str(request.remote_addr)
    ):
        abort(429)

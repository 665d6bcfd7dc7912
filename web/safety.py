"""What guards every request: security headers, forms' tokens, trust in proxies, limits on joins."""

from collections.abc import Iterable
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask, Response, abort, current_app, request
from flask_wtf.csrf import CSRFError, validate_csrf
from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter
from werkzeug.middleware.proxy_fix import ProxyFix

from crowdclean.storage import StoredStudy
from crowdclean.web.passes import split_token

WORKER_BLUEPRINTS = ("arrivals", "workers", "tasks")

_LOOPBACK = ("127.0.0.1", "::1")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
}


def protect(app: Flask, *, trust_proxy: bool) -> None:
    """Give the app its headers, its checks, its rule for proxies, and a counter for `limit_joins`.

    Args:
        app: The app, which is changed in place.
        trust_proxy: Believe `X-Forwarded-*` headers from any address. Any client can send them, so
            otherwise they count only when they come from this machine.
    """
    direct = app.wsgi_app
    proxied = ProxyFix(direct, x_for=1, x_proto=1, x_host=1)

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if trust_proxy or environ.get("REMOTE_ADDR") in _LOOPBACK:
            return proxied(environ, start_response)
        return direct(environ, start_response)

    app.wsgi_app = route  # type: ignore[method-assign]
    app.extensions["joins"] = FixedWindowRateLimiter(MemoryStorage())
    app.before_request(_check_token)
    app.before_request(_answer_head)
    app.after_request(_add_headers)


def limit_joins(study: StoredStudy) -> None:
    """Count this request as a join, and abort with 429 if its address has joined too often.

    Each process keeps its own counts, in memory and for a minute. This machine's own address is
    exempt: behind a tunnel that does not name the client, every worker seems to come from it.
    """
    if request.remote_addr in _LOOPBACK:
        return
    limit = RateLimitItemPerMinute(study.settings.crowd.joins_per_minute)
    # A join passes through two views, so each counts by itself.
    counter = (study.name, str(request.endpoint), str(request.remote_addr))
    if not current_app.extensions["joins"].hit(limit, *counter):
        abort(HTTPStatus.TOO_MANY_REQUESTS)


def _check_token() -> None:
    """Refuse a form that this server did not give to this browser."""
    if request.method != "POST" or request.endpoint is None:
        return
    _, token = split_token()
    try:
        validate_csrf(token)
    except ValueError as error:
        raise CSRFError(str(error)) from None


def _answer_head() -> str | None:
    """Flask would run the view for a HEAD request, and a worker's view can join or take a slot."""
    if request.method == "HEAD" and request.blueprint in WORKER_BLUEPRINTS:
        return ""
    return None


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response

"""The HTTP interface of a served model. Every reply is JSON, and no document is ever logged.

Four fixed paths need none of Flask, whose contexts and routing take as long as a prediction.
"""

import hmac
import json
import logging
import traceback
from collections.abc import Callable
from wsgiref.types import WSGIApplication

from pydantic import BaseModel
from werkzeug import Request, Response, exceptions

from crowdclean.core.errors import DataError, ModelError, NotFoundError, StorageError
from crowdclean.deployment.messages import MAX_BODY_BYTES, ErrorReply
from crowdclean.deployment.openapi import describe_api
from crowdclean.deployment.service import Service

logger = logging.getLogger(__name__)

_JSON = "application/json"
_CALLS = "The calls are POST /predict, POST /feedback, GET /health and GET /openapi.json."
_STATUSES = {DataError: 422, NotFoundError: 404}


def create_model_app(service: Service, token: str) -> WSGIApplication:
    """Return the app that serves one version to callers who hold the token."""
    description = json.dumps(describe_api(service), ensure_ascii=False)
    posts: dict[str, Callable[[bytes], BaseModel]] = {
        "/predict": service.predict,
        "/feedback": service.take_feedback,
    }
    gets: dict[str, Callable[[], str]] = {
        "/health": lambda: service.check_health().model_dump_json(),
        "/openapi.json": lambda: description,
    }

    def answer(request: Request) -> Response:
        if request.path in gets:
            _require_method(request, ["GET", "HEAD"])
            return Response(gets[request.path](), content_type=_JSON)
        if request.path not in posts:
            raise exceptions.NotFound(f"{request.path[:80]!a}: there is no such path. {_CALLS}")
        _require_method(request, ["POST"])
        _require_token(request, token)
        return _reply(posts[request.path](_read_body(request)))

    @Request.application
    def app(request: Request) -> Response:
        try:
            return answer(request)
        except exceptions.HTTPException as error:
            return _refuse_request(error)
        except Exception as error:  # The server itself would log it, with its message.
            return _report_error(request, error)

    return app


def _require_method(request: Request, allowed: list[str]) -> None:
    if request.method not in allowed:
        text = f"{request.path}: it does not take {request.method[:20]!a}. {_CALLS}"
        raise exceptions.MethodNotAllowed(allowed, text)


def _require_token(request: Request, token: str) -> None:
    scheme, _, given = request.environ.get("HTTP_AUTHORIZATION", "").partition(" ")
    is_right = hmac.compare_digest(given.strip().encode(errors="replace"), token.encode())
    if scheme.lower() != "bearer" or not is_right:
        raise exceptions.Unauthorized(
            "Authorization: the token is missing or wrong. Send the header 'Authorization: Bearer "
            "TOKEN', with the token that deploy printed or was given as CROWDCLEAN_TOKEN."
        )


def _read_body(request: Request) -> bytes:
    """Return the body. Of one without a stated length, no more than the limit is ever read."""
    length = request.content_length
    if length is None or length <= MAX_BODY_BYTES:
        body = request.input_stream.read(MAX_BODY_BYTES + 1 if length is None else length)
        if len(body) <= MAX_BODY_BYTES:
            return body
    raise exceptions.RequestEntityTooLarge(
        f"The body: it has more than {MAX_BODY_BYTES:,} bytes, the limit. "
        "Send fewer or smaller documents in each request."
    )


def _reply(message: BaseModel, status: int = 200) -> Response:
    return Response(message.model_dump_json(), status, content_type=_JSON)


def _refuse_request(error: exceptions.HTTPException) -> Response:
    reply = _reply(ErrorReply(error=str(error.description)), error.code or 500)
    if isinstance(error, exceptions.MethodNotAllowed):
        reply.allow.update(error.valid_methods or ())
    if isinstance(error, exceptions.Unauthorized):
        reply.headers["WWW-Authenticate"] = "Bearer"
    return reply


def _report_error(request: Request, error: Exception) -> Response:
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return _reply(ErrorReply(error=str(error)), status)
    if isinstance(error, StorageError):
        logger.warning("%s", error)  # Storage leaves a query's values out of its messages.
        text = "The database does not answer. Repeat the request later."
        return _reply(ErrorReply(error=text), 503)

    # An error's message may quote the document, so the log gets only its type and its place.
    cause = error.__cause__ or error
    frames = "".join(traceback.format_tb(cause.__traceback__))
    logger.error("%s failed with %s:\n%s", request.path, type(cause).__name__, frames)
    text = f"The server failed ({type(cause).__name__}). Its log says where."
    if isinstance(error, ModelError):
        text = f"documents: {error}"
    return _reply(ErrorReply(error=text), 500)

"""The OpenAPI 3.1 description of a served model."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from crowdclean.deployment import messages, terms
from crowdclean.deployment.service import Service

_SCHEMAS = "#/components/schemas/{model}"
_ERRORS = {
    "401": "The token is missing or wrong.",
    "404": "No prediction has this id.",
    "413": "The body is too large.",
    "422": "The body does not fit the description, or a document cannot be read.",
    "500": "The model failed.",
    "503": "The database does not answer. The request can be repeated.",
}
_FEEDBACK_LINK = {
    "operationId": "feedback",
    "requestBody": {"id": "$response.body#/predictions/0/id"},
    "description": "A prediction's id is what feedback refers to.",
}


def describe_api(service: Service) -> dict[str, Any]:
    """Return the description. It names classes and columns, and holds no document."""
    requests = service.requests
    predict = _describe_call(messages.PredictReply, ["401", "413", "422", "500", "503"])
    predict |= _describe_body(requests.predict, "predict", "Predict and explain documents.")
    predict["responses"]["200"]["links"] = {"feedback": _FEEDBACK_LINK}
    feedback = _describe_call(messages.FeedbackReply, ["401", "404", "413", "422", "503"])
    summary = "Give a document's true class. A repeat changes nothing; another label corrects it."
    feedback |= _describe_body(requests.feedback, "feedback", summary)
    health = _describe_call(messages.HealthReply, ["503"])
    health |= {"operationId": "health", "summary": "Say which model is served.", "security": []}

    sentences = [
        terms.describe_model(service),
        terms.describe_limits(service),
        terms.describe_retention(service.retention),
    ]
    return {
        "openapi": "3.1.0",
        "info": {
            "title": service.study.name,
            "version": str(service.version.number),
            "description": " ".join(sentences),
        },
        "paths": {
            "/predict": {"post": predict},
            "/feedback": {"post": feedback},
            "/health": {"get": health},
        },
        "security": [{"token": []}],
        "components": {
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
            "schemas": _describe_messages(requests),
        },
    }


def _describe_messages(requests: messages.Requests) -> Any:
    types: list[type[BaseModel]] = [requests.predict, requests.feedback, messages.ErrorReply]
    types += [messages.PredictReply, messages.FeedbackReply, messages.HealthReply]
    _, schema = models_json_schema([(kind, "validation") for kind in types], ref_template=_SCHEMAS)
    return schema["$defs"]


def _describe_call(reply: type[BaseModel], errors: list[str]) -> dict[str, Any]:
    responses = {"200": {"description": reply.__doc__, "content": _refer(reply)}}
    for status in errors:
        responses[status] = {"description": _ERRORS[status], "content": _refer(messages.ErrorReply)}
    return {"responses": responses}


def _describe_body(request: type[BaseModel], name: str, summary: str) -> dict[str, Any]:
    body = {"required": True, "content": _refer(request)}
    return {"operationId": name, "summary": summary, "requestBody": body}


def _refer(message: type[BaseModel]) -> Any:
    return {"application/json": {"schema": {"$ref": _SCHEMAS.format(model=message.__name__)}}}
